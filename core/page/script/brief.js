/**
 * Runs in the page's own world with a logged object as `this`, and returns a short text for it.
 * Looking at the console must not change the page, so it calls no getter and no iterator of the page's.
 * @this {object}
 */
export function brief() {
  const MAX_DEPTH = 4;
  const MAX_MEMBERS = 30;
  let room = 1500;
  /** @param {string} text */
  const spend = (text) => {
    room -= text.length + 2;
    return text;
  };
  /**
   * @param {any} value
   * @param {unknown[]} outer
   * @returns {string}
   */
  const describe = (value, outer) => {
    if (typeof value === "string") return spend(JSON.stringify(value.length > 300 ? `${value.slice(0, 300)}…` : value));
    if (typeof value === "function") return spend("function");
    if (typeof value !== "object" || value === null) return spend(String(value));
    if (value instanceof Error || value instanceof RegExp || value instanceof Date) return spend(`${value}`);
    if (value instanceof Node) return spend(value.nodeName.toLowerCase());
    if (outer.includes(value)) return spend("[circular]");
    const listed = Array.isArray(value) || value instanceof Set || (ArrayBuffer.isView(value) && "length" in value);
    const [open, close] = listed ? "[]" : "{}";
    if (outer.length === MAX_DEPTH) return spend(`${open}…${close}`);
    const inner = (/** @type {unknown} */ item) => describe(item, [...outer, value]);
    const own = (/** @type {string | number} */ key) => {
      const member = Object.getOwnPropertyDescriptor(value, key);
      return member?.get ? spend("(getter)") : inner(member?.value);
    };
    /** @type {string[]} */
    const members = [];
    /** @type {<T>(items: Iterable<T>, text: (item: T) => string) => void} */
    const add = (items, text) => {
      for (const item of items) {
        const full = members.length === MAX_MEMBERS || room < 0;
        members.push(full ? "…" : text(item));
        if (full) break;
      }
    };
    if (value instanceof Map) add(Map.prototype.entries.call(value), ([k, v]) => `${inner(k)} => ${inner(v)}`);
    else if (value instanceof Set) add(Set.prototype.values.call(value), inner);
    else if (listed) add(Array.prototype.keys.call(value), own);
    else add(Object.keys(value), (key) => `${spend(key)}: ${own(key)}`);
    // The browser's own objects keep everything behind getters, so their class says more.
    if (members.length === 0 && !listed && Object.getPrototypeOf(value) !== Object.prototype && outer.length === 0)
      return "";
    return `${open}${members.join(", ")}${close}`;
  };
  return describe(this, []);
}
