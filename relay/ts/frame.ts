// Frames as core/wire defines them, for the extension and the Pi package.

import { decode, encode } from "cborg";

export const MAX_FRAME = 64 << 20;
export const MAX_ARGUMENTS = 8 << 20;

export interface Frame {
  kind: string;
  id?: number;
  method?: string;
  /** JSON. */
  body?: Uint8Array;
  blob?: Uint8Array;
  error?: string;
  session?: string;
  client?: string;
  browser?: string;
  dir?: string;
  userHome?: string;
  agents?: string[];
  policy?: Uint8Array;
  noSensitiveSites?: boolean;
  call?: number;
  tab?: number;
  child?: string;
}

const textEncoder = new TextEncoder();
const textDecoder = new TextDecoder();

export const encodeFrame = (frame: Frame): Uint8Array => encode(frame, { ignoreUndefinedProperties: true });
export const decodeFrame = (bytes: Uint8Array): Frame => decode(bytes);
export const toBody = (value: unknown): Uint8Array => textEncoder.encode(JSON.stringify(value ?? null));
export const bodyOf = <T>(frame: Frame): T => JSON.parse(frame.body ? textDecoder.decode(frame.body) : "{}");
