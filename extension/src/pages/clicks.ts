// One gesture does one thing. A button often gives its place to another, or becomes its opposite, the moment it is pressed.

function ignore(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

const isIn = (selector: string, { target }: Event): boolean => target instanceof Element && !!target.closest(selector);

/** Keeps the later clicks of a double click, and the repeats of a held Enter, from every control of the page. */
export function ignoreRepeats(): void {
  addEventListener("click", (event) => event.detail > 1 && ignore(event), true);
  // The press itself would move the focus to a button, or open a list. On text it selects a word, which stays.
  addEventListener("mousedown", (event) => event.detail > 1 && isIn("button, select", event) && ignore(event), true);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && !isIn("textarea", event) && ignore(event),
    true,
  );
}
