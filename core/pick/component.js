// Runs on an element in the page's own world. Lists, as JSON, where the development build of a framework says that
// the element was written, and then each component around it.

/** @this {Element} */
// biome-ignore lint/correctness/noUnusedVariables: component.go calls it
function origins() {
  const MAX_ORIGINS = 30;
  /** @param {unknown} from @param {string} path @returns {unknown} */
  const get = (from, path) => path.split(".").reduce((value, key) => Object(value)[key], from);
  /** @param {unknown[]} values */
  const text = (...values) =>
    String(values.find((value) => typeof value === "string" && value) ?? "")
      .slice(0, 2000)
      .toWellFormed();
  /** @param {unknown} value */
  const line = (value) => (Number.isSafeInteger(value) ? Number(value) : 0);
  /** @param {string} file */
  const nameOfFile = (file) => file.replace(/^.*[/\\]|\.\w+$/g, "");
  /** @param {unknown} first @param {(link: unknown) => unknown} next */
  function chain(first, next) {
    const links = [];
    for (let link = first; link && links.length < MAX_ORIGINS; link = next(link)) links.push(link);
    return links;
  }

  /** @param {Node} node */
  function react(node) {
    const fiber = Object.entries(node).find(([key]) => key.startsWith("__reactFiber$"))?.[1];
    if (!("_debugOwner" in Object(fiber))) return [];
    // A server component has the same facts under other names.
    const ownerOf = (/** @type {unknown} */ link) => get(link, "_debugOwner") ?? get(link, "owner");
    const names = ["type.displayName", "type.name", "type.render.name", "type.type.name", "name"];
    return chain(fiber, ownerOf).map((link) => ({
      framework: "React",
      name: text(...names.map((path) => get(ownerOf(link), path))),
      file: text(get(link, "_debugSource.fileName")),
      line: line(get(link, "_debugSource.lineNumber")),
      stack: text(get(link, "_debugStack.stack"), get(link, "debugStack.stack")),
    }));
  }

  /** Vue keeps only the file. The inspector of its DevTools adds the line. @param {Node} node */
  function vue(node) {
    const instance = get(node, "__vueParentComponent") ?? get(node, "__vue__");
    const inspected = text(get(node, "__vnode.props.__v_inspector"), get(node, "dataset.vInspector"));
    return chain(instance, (link) => get(link, "parent") ?? get(link, "$parent")).flatMap((link, i) => {
      const options = get(link, "$options") ?? get(link, "type");
      const file = text(get(options, "__file"));
      const [, place = "", number] = /^(.+):(\d{1,9}):\d+$/.exec(inspected) ?? [];
      const name = text(get(options, "name"), get(options, "__name"), nameOfFile(file));
      return file
        ? { framework: "Vue", name, file, line: i === 0 && place && file.endsWith(place) ? Number(number) : 0 }
        : [];
    });
  }

  /** @param {Node} node */
  function svelte(node) {
    const meta = get(node, "__svelte_meta");
    if (!meta) return [];
    const firstLine = get(meta, "loc.char") === undefined ? 1 : 0; // before Svelte 5, lines count from 0
    const users = chain(get(meta, "parent"), (link) => get(link, "parent"));
    return [get(meta, "loc"), ...users.filter((link) => get(link, "type") === "component")].map((place) => {
      const file = text(get(place, "file"));
      return { framework: "Svelte", name: nameOfFile(file), file, line: line(get(place, "line")) + 1 - firstLine };
    });
  }

  // What a script or raw HTML has made belongs to the component around it.
  for (let node = /** @type {Node | null} */ (this); node; ) {
    const found = [...react(node), ...vue(node), ...svelte(node)];
    if (found.length > 0) return JSON.stringify(found);
    node = node instanceof ShadowRoot ? node.host : node.parentNode;
  }
  return "[]";
}
