/**
 * Runs in the page's own world with a value as `this`, and returns it as data that JSON can hold.
 * It leans on few built-ins, since the page may have replaced them.
 * @this {unknown}
 */
export async function plain() {
  const MAX_DEPTH = 60;
  let budget = 1_000_000;
  /**
   * @param {any} value
   * @param {{value: unknown, outer: any} | null} path
   * @param {number} depth
   * @returns {unknown}
   */
  const convert = (value, path, depth) => {
    if (budget-- < 0) throw new RangeError("The result has over a million values. Return less.");
    if (typeof value === "bigint") return `${value}`;
    if (typeof value === "number") return value * 0 === 0 ? value : `${value}`;
    if (typeof value === "symbol") return `Symbol(${value.description})`;
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value !== "object" || value === null) return value;
    for (let step = path; step; step = step.outer) if (step.value === value) return "[circular]";
    if (depth > MAX_DEPTH) return "[too deep]";
    if (value === window) return "[window]";
    if (value instanceof Element) return `<${value.localName}${value.id ? `#${value.id}` : ""}>`;
    if (value instanceof Node) return `[${value.nodeName}]`;
    if (value instanceof Error || value instanceof RegExp) return `${value}`;
    const inner = (/** @type {unknown} */ item) => convert(item, { value, outer: path }, depth + 1);
    if (value instanceof Map || typeof value[Symbol.iterator] === "function") {
      const items = [];
      for (const item of value) items[items.length] = inner(item) ?? null;
      return items;
    }
    if (typeof value.toJSON === "function") return inner(value.toJSON());
    /** @type {Record<string, unknown>} */
    const fields = { __proto__: null };
    for (const key in value) {
      // The attributes of the browser's own objects are inherited; methods and additions to every object are noise.
      if (typeof value[key] !== "function" && value[key] !== /** @type {any} */ ({})[key]) fields[key] = inner(value[key]);
    }
    return fields;
  };
  return convert(await this, null, 0);
}
