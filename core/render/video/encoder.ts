// Draws the frames that the core describes, and encodes them as WebM. Each export is an operation of core/port/video.go.

import { BufferTarget, CanvasSource, canEncodeVideo, Output, Quality, WebMOutputFormat } from "mediabunny";

const CHUNK = 1 << 20;

interface Spot {
  x: number;
  y: number;
}

interface Frame {
  seconds: number;
  duration: number;
  picture?: string;
  blank?: boolean;
  pointer?: Spot;
  presses?: Spot[];
}

interface Params {
  id: string;
  width: number;
  height: number;
  rate: number;
  offset?: number;
  frame: Frame;
}

interface Video {
  pen: OffscreenCanvasRenderingContext2D;
  source: CanvasSource;
  output: Output<WebMOutputFormat, BufferTarget>;
  picture?: ImageBitmap;
  /** How many bytes have been encoded. */
  size: number;
  rate: number;
  /** Where the latest frame starts and ends, counted in frames. */
  latest?: number;
  end: number;
  finished?: Promise<void>;
}

const videos = new Map<string, Video>();

function find(id: string): Video {
  const video = videos.get(id);
  if (!video) throw new Error("the encoder no longer has it");
  return video;
}

export const isBusy = (): boolean => videos.size > 0;

export async function open({ id, width, height, rate }: Params): Promise<void> {
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  if (!pen || !(await canEncodeVideo("vp9", { width, height }))) throw new Error("it has no VP9 encoder");
  const source = new CanvasSource(canvas, {
    codec: "vp9",
    // A steady quality keeps text sharp, and costs next to nothing while the page stands still.
    quality: new Quality({ quantizer: 30, bitrate: 2_000_000 }),
    keyFrameInterval: 10,
    contentHint: "text",
    hardwareAcceleration: "prefer-software",
    onEncodedPacket: (packet) => {
      video.size += packet.byteLength;
    },
  });
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  const video: Video = { pen, source, output, rate, size: 0, end: 0 };
  // Without a rate, a player guesses how long frames last, and shows the wrong one after a seek.
  output.addVideoTrack(source, { frameRate: rate });
  await output.start();
  videos.set(id, video);
}

/** Returns the size so far. */
export async function draw({ id, frame }: Params): Promise<number> {
  const video = find(id);
  if (frame.picture || frame.blank) {
    const picture = frame.picture ? await decode(frame.picture) : undefined;
    video.picture?.close();
    video.picture = picture;
  }
  paint(video, frame);
  const start = video.latest === undefined ? 0 : Math.max(Math.floor(frame.seconds * video.rate), video.latest + 1);
  video.latest = start;
  video.end = start + Math.round(frame.duration * video.rate);
  await video.source.add(start / video.rate, (video.end - start) / video.rate);
  return video.size;
}

async function decode(jpeg: string): Promise<ImageBitmap> {
  const response = await fetch(`data:image/jpeg;base64,${jpeg}`);
  return createImageBitmap(await response.blob());
}

function paint({ pen, picture }: Video, { pointer, presses = [] }: Frame): void {
  const { width, height } = pen.canvas;
  pen.reset();
  pen.fillStyle = "#303030";
  pen.fillRect(0, 0, width, height);
  if (!picture) {
    pen.fillStyle = "#bbb";
    pen.font = "24px sans-serif";
    pen.textAlign = "center";
    pen.fillText("Not recorded", width / 2, height / 2);
    return;
  }
  // Scaling blurs text, so a picture that is off only by the rounding of the video's size keeps its own.
  const fits = Math.abs(picture.width - width) < 2 && Math.abs(picture.height - height) < 2;
  const scale = fits ? 1 : Math.min(width / picture.width, height / picture.height);
  const [w, h] = [picture.width * scale, picture.height * scale];
  const [left, top] = [Math.round((width - w) / 2), Math.round((height - h) / 2)];
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, left, top, w, h);

  const stamp = ({ x, y }: Spot, outline: string, fill: string, stroke: string) => {
    const path = new Path2D(outline);
    pen.setTransform(1, 0, 0, 1, left + x * w, top + y * h);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth, pen.lineJoin] = [fill, stroke, 2, "round"];
    pen.fill(path);
    pen.stroke(path);
  };
  for (const press of presses) stamp(press, "M-20 0a20 20 0 0 0 40 0a20 20 0 0 0-40 0", "#ffc80099", "#b45a00");
  if (pointer) stamp(pointer, "M0 0v25l6.5-6 4.5 10 4.5-2-4.5-9.5h8.5z", "#000", "#fff");
}

export async function finish({ id }: Params): Promise<{ size: number; seconds: number }> {
  const video = find(id);
  video.finished ??= video.output.finalize();
  await video.finished;
  return { size: video.output.target.buffer?.byteLength ?? 0, seconds: video.end / video.rate };
}

/** Returns a part of the finished file, in base64. */
export async function read({ id, offset = 0 }: Params): Promise<string> {
  const part = new Uint8Array(find(id).output.target.buffer?.slice(offset, offset + CHUNK) ?? []);
  return btoa(Array.from(part, (byte) => String.fromCharCode(byte)).join(""));
}

export async function close({ id }: Params): Promise<void> {
  const video = videos.get(id);
  videos.delete(id);
  video?.picture?.close();
  if (!video?.finished) await video?.output.cancel();
}
