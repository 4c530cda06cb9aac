/**
 * Runs in the page's own world with a value as `this`, and returns it as JSON text: passed
 * as a value, its keys would be sorted. It leans on few built-ins, since the page may have replaced them.
 * @this {unknown}
 */
export async function plain() {
  const MAX_DEPTH = 60;
  let budget = 1_000_000;
  /** @param {string} text */
  const quoted = (text) =>
    `"${text.replace(/["\\\p{Cc}\p{Cs}]/gu, (c) => (c === '"' || c === "\\" ? `\\${c}` : c === "\n" ? "\\n" : `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`))}"`;
  /**
   * @param {any} value
   * @param {{value: unknown, outer: any} | null} path
   * @param {number} depth
   * @returns {string | undefined}
   */
  const convert = (value, path, depth) => {
    if (budget-- < 0) throw new RangeError("The result has over a million values. Return less.");
    if (value === undefined) return undefined;
    if (value === null || typeof value === "boolean" || (typeof value === "number" && value * 0 === 0))
      return `${value}`;
    if (typeof value === "symbol") return quoted(`Symbol(${value.description})`);
    if (typeof value === "function") return quoted(`[function ${value.name}]`);
    if (typeof value !== "object" || value instanceof Error || value instanceof RegExp) return quoted(`${value}`);
    for (let step = path; step; step = step.outer) if (step.value === value) return '"[circular]"';
    if (depth > MAX_DEPTH) return '"[too deep]"';
    if (value === window) return '"[window]"';
    if (value instanceof Element) return quoted(`<${value.localName}${value.id ? `#${value.id}` : ""}>`);
    if (value instanceof Node) return quoted(`[${value.nodeName}]`);
    const inner = (/** @type {unknown} */ item) => convert(item, { value, outer: path }, depth + 1);
    let members = "";
    if (typeof value[Symbol.iterator] === "function") {
      for (const item of value) members += `${members && ","}${inner(item) ?? "null"}`;
      return `[${members}]`;
    }
    if (typeof value.toJSON === "function") return inner(value.toJSON());
    // The attributes of the browser's own objects are inherited; methods and additions to every object are noise.
    for (const key in value) {
      const noise = typeof value[key] === "function" || value[key] === /** @type {any} */ ({})[key];
      if (!noise) members += `${members && ","}${quoted(key)}:${inner(value[key]) ?? "null"}`;
    }
    return `{${members}}`;
  };
  return convert(await this, null, 0);
}
