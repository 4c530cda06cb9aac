// Frames as core/wire defines them, for the extension and the Pi package.

import { decode, encode } from "cborg";
import type { Frame } from "./wire.gen.ts";

export type { Frame };

export const MAX_FRAME = 64 << 20;
export const MAX_ARGUMENTS = 8 << 20;

const textEncoder = new TextEncoder();
const textDecoder = new TextDecoder();

export const encodeFrame = (frame: Frame): Uint8Array => encode(frame, { ignoreUndefinedProperties: true });
export const decodeFrame = (bytes: Uint8Array): Frame => decode(bytes);
export const toBody = (value: unknown): Uint8Array => textEncoder.encode(JSON.stringify(value ?? null));
export const bodyOf = <T>(frame: Frame): T => JSON.parse(frame.body ? textDecoder.decode(frame.body) : "{}");
