// The values that a page can store, as Playwright writes those that are not plain JSON.
// It has two notations. We write the one with objects, which all its releases read, and also read the later one with lists.

/** The message names a kind of value that the format cannot hold. */
export class Unsupported extends Error {}

/** The core reads the result, and its stack is small. */
const MAX_DEPTH = 100;

const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

const CONSTANTS = new Map<string, unknown>([
  ["undefined", undefined],
  ["null", null],
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
  ["-Infinity", Number.NEGATIVE_INFINITY],
  ["-0", -0],
]);

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

interface Pair {
  k: unknown;
  v: unknown;
}

interface Encoded {
  v?: string;
  bi?: string;
  d?: string | null;
  r?: { p: string; f: string };
  e?: { n: string; m: string; s?: string };
  ta?: { b: string; k: keyof typeof TYPED_ARRAYS };
  ab?: { b: string };
  a?: unknown[];
  s?: unknown[];
  o?: Pair[];
  m?: Pair[];
  id?: number;
  ref?: number;
}

const isPlainObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Reports whether a value comes back from JSON as it is. */
export function isJSON(value: unknown, seen = new Set<unknown>(), depth = 0): boolean {
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value === "string" || typeof value === "boolean") return true;
  if (seen.has(value) || depth > MAX_DEPTH) return false;
  seen.add(value);
  const members = Array.isArray(value) ? [...value] : isPlainObject(value) && Object.values(value);
  return members !== false && members.every((member) => isJSON(member, seen, depth + 1));
}

function toBase64(buffer: ArrayBufferLike, offset = 0, length = buffer.byteLength): string {
  return btoa(Array.from(new Uint8Array(buffer, offset, length), (byte) => String.fromCharCode(byte)).join(""));
}

const fromBase64 = (text: string) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer;

/** Returns undefined for a value that has others in it. */
function encodeLeaf(value: unknown): Encoded | string | number | boolean | undefined {
  for (const [v, constant] of CONSTANTS) if (Object.is(value, constant)) return { v };
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  if (typeof value === "bigint") return { bi: String(value) };
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(value) } };
  for (const [k, kind] of Object.entries(TYPED_ARRAYS)) {
    if (!(value instanceof kind)) continue;
    return { ta: { b: toBase64(value.buffer, value.byteOffset, value.byteLength), k: k as keyof typeof TYPED_ARRAYS } };
  }
  return undefined;
}

/** Throws Unsupported for what cannot be written, such as a CryptoKey or a Blob. */
export function encode(value: unknown, ids = new Map<unknown, number>(), depth = 0): unknown {
  const leaf = encodeLeaf(value);
  if (leaf !== undefined) return leaf;
  if (ids.has(value)) return { ref: ids.get(value) };
  if (depth > MAX_DEPTH) throw new Unsupported(`over ${MAX_DEPTH} levels`);
  const id = ids.size + 1;
  ids.set(value, id);
  const inner = (member: unknown) => encode(member, ids, depth + 1);
  if (Array.isArray(value)) return { a: Array.from(value, inner), id };
  if (value instanceof Set) return { s: Array.from(value, inner), id };
  if (value instanceof Map) return { m: Array.from(value, ([k, v]) => ({ k: inner(k), v: inner(v) })), id };
  if (isPlainObject(value)) return { o: Object.entries(value).map(([k, v]) => ({ k, v: inner(v) })), id };
  throw new Unsupported(Object.prototype.toString.call(value).slice("[object ".length, -1));
}

/** Turns ["o", key, value, …] and its like into the notation with objects. Their ids count up in the order in which they begin. */
function fromList([tag, ...items]: unknown[], id: number): Encoded {
  if (tag === "a" || tag === "s") return { [tag]: items, id };
  const pairs = Array.from({ length: items.length / 2 }, (_, at) => ({ k: items[2 * at], v: items[2 * at + 1] }));
  return { [String(tag)]: pairs, id };
}

function decodeLeaf({ v, bi, d, r, e, ta, ab }: Encoded): unknown {
  if (v !== undefined && CONSTANTS.has(v)) return CONSTANTS.get(v);
  if (bi !== undefined) return BigInt(bi);
  if (d !== undefined) return new Date(d ?? Number.NaN);
  if (r) return new RegExp(r.p, r.f);
  if (e) return Object.assign(new (ERRORS.find((kind) => kind.name === e.n) ?? Error)(e.m), { stack: e.s });
  if (ta) return new TYPED_ARRAYS[ta.k](fromBase64(ta.b));
  if (ab) return fromBase64(ab.b);
  throw new Error("a record has a value of an unknown kind");
}

export function decode(written: unknown, byId = new Map<number | undefined, unknown>()): unknown {
  if (typeof written !== "object" || written === null) return written;
  const encoded: Encoded = Array.isArray(written) ? fromList(written, byId.size + 1) : written;
  const { a, s, o, m, id, ref } = encoded;
  if (ref !== undefined) return byId.get(ref);
  const inner = (member: unknown) => decode(member, byId);
  // A container is known before its members are read, since they may refer to it.
  const filled = <T>(container: T, fill: (container: T) => void) => {
    byId.set(id, container);
    fill(container);
    return container;
  };
  if (a) {
    return filled<unknown[]>([], (list) => {
      for (const item of a) list.push(inner(item));
    });
  }
  if (s) {
    return filled(new Set(), (set) => {
      for (const item of s) set.add(inner(item));
    });
  }
  if (m) {
    return filled(new Map(), (map) => {
      for (const { k, v } of m) map.set(inner(k), inner(v));
    });
  }
  if (o) {
    // Without a prototype, __proto__ is a name like any other.
    return filled(Object.create(null), (object) => {
      for (const { k, v } of o) object[String(k)] = inner(v);
    });
  }
  return decodeLeaf(encoded);
}
