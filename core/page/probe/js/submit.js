// What Enter in a field would press.

import { elementOf, idOf } from "./ids.js";

/**
 * The default button of a field's form or, if that has none, all its buttons, one of which a script may press.
 * @param {number} id
 */
export function submittersOf(id) {
  const field = elementOf(id);
  const form = field instanceof HTMLInputElement || field instanceof HTMLSelectElement ? field.form : null;
  if (!form) return [];
  const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
  const all = /** @type {NodeListOf<HTMLButtonElement>} */ (
    root.querySelectorAll("button,input[type=submit],input[type=image],input[type=button]")
  );
  const buttons = [...all].filter((button) => button.form === form);
  const byDefault = buttons.find((button) => button.type !== "button" && button.type !== "reset");
  return (byDefault ? [byDefault] : buttons.slice(0, 20)).map(idOf);
}
