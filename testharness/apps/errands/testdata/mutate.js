// Changes the page around an element, and holds back all input until the change is undone. It notes where that input went.
export default (element, kind, seed) => {
  const undo = [];
  const ancestors = [];
  for (let up = element; up !== document.body; up = up.parentElement) ancestors.push(up);
  const row = element.closest("tr, [role=row]");
  const set = (node, key, value) => {
    const before = node[key];
    node[key] = value;
    undo.push(() => Object.assign(node, { [key]: before }));
  };
  const setAttribute = (node, name, value) => set(node.getAttributeNode(name), "value", value);
  const move = (node, put) => {
    const mark = new Comment();
    node.before(mark);
    put(node);
    undo.push(() => mark.replaceWith(node));
  };
  const all = (root) => [root, ...root.querySelectorAll("*")];
  const insert = (beside, copy) => {
    // A ticked radio button would take the tick from the one that it copies.
    for (const radio of all(copy).filter((node) => node.type === "radio")) radio.checked = false;
    beside[seed % 2 ? "before" : "after"](copy);
    undo.push(() => copy.remove());
    return copy;
  };
  const reword = (root, spared) => {
    const other = (text) =>
      text.replace(/\p{L}/gu, (c) => "qzxj"[(c.charCodeAt(0) + seed) % 4]).replace(/\d/g, (d) => (+d + 3) % 10);
    for (const node of all(root).filter((inner) => !spared?.contains(inner))) {
      for (const text of node.childNodes) if (text instanceof Text) set(text, "data", other(text.data));
      for (const name of ["aria-label", "placeholder", "title"]) {
        if (node.hasAttribute(name)) setAttribute(node, name, other(node.getAttribute(name)));
      }
    }
  };
  const changes = {
    none() {},
    "new ids and classes"() {
      const references = ["id", "for", "aria-labelledby", "aria-describedby", "aria-controls", "aria-owns"];
      // A style sheet may need an id, and a new build would have one to match. So only the ids of the element and its labels change.
      const renamed = [element, ...(element.labels ?? [])].map((node) => node.id).filter(Boolean);
      for (const node of all(document.body)) {
        for (const name of references.filter((name) => renamed.includes(node.getAttribute(name)))) {
          setAttribute(node, name, `${node.getAttribute(name)}x${seed}`);
        }
        if (node.hasAttribute("class")) setAttribute(node, "class", `css-${seed} ${node.getAttribute("class")}`);
      }
    },
    rename() {
      for (const part of [element, ...(element.labels ?? [])]) reword(part);
    },
    duplicate() {
      const original = seed % 3 ? (element.closest("label") ?? element) : (row ?? element.parentElement);
      const copy = original.cloneNode(true);
      // With the same ids, the copy would take the element's label away from it, or give it a second.
      const label = element.labels?.[0];
      if (label && !label.contains(element)) all(copy)[all(original).indexOf(element)].ariaLabel ??= label.textContent;
      for (const node of all(copy)) for (const name of ["id", "for"]) node.removeAttribute(name);
      insert(original, copy);
    },
    remove() {
      move(seed % 2 ? element : (row ?? element), (node) => node.remove());
    },
    // Another record, with the same controls, takes the place of the element's.
    replace() {
      if (!row) return changes.remove();
      const copy = insert(row, row.cloneNode(true));
      const twin = all(copy)[all(row).indexOf(element)];
      const namesItsRow = /[“"]/.test(element.ariaLabel ?? "") || element.role === "gridcell";
      reword(copy, namesItsRow ? null : twin);
      move(row, (node) => node.remove());
    },
    reorder() {
      const movable = ancestors.filter((node) => node.parentElement.childElementCount > 1);
      const node = (seed % 2 && row) || movable[seed % Math.min(movable.length, 4)];
      const parent = node.parentElement;
      move(node, () => (parent.lastElementChild === node ? parent.prepend(node) : parent.append(node)));
    },
  };
  changes[kind]();

  const touched = new Set();
  const holding = new AbortController();
  const hold = (event) => {
    if (event.type !== "focusin") touched.add(event.target); // an app moves the focus by itself too
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of [
    "pointerdown",
    "mousedown",
    "mouseup",
    "pointerup",
    "click",
    "dblclick",
    "keydown",
    "keyup",
    "paste",
    "beforeinput",
    "input",
    "change",
    "focusin",
  ]) {
    addEventListener(type, hold, { capture: true, signal: holding.signal });
  }
  document.activeElement.blur();
  window.endMutation = () => {
    holding.abort();
    for (const step of undo.reverse()) step();
    // What input reaches in the unchanged page is right by definition: the errand goes on to its end with it.
    if (kind === "none") window.rightlyTouched = touched;
    const isRight = (node) => rightlyTouched.has(node) || element.contains(node) || node.contains(element);
    return {
      touched: touched.size,
      wrong: [...touched].filter((node) => !isRight(node)).map((node) => node.cloneNode().outerHTML),
    };
  };
};
