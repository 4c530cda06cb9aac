// What Enter in a field would press.

import { elementOf, idOf } from "./ids.ts";

/** The default button of a field's form or, if that has none, all its buttons, one of which a script may press. */
export function submittersOf(id: number) {
  const field = elementOf(id);
  const form = field instanceof HTMLInputElement || field instanceof HTMLSelectElement ? field.form : null;
  if (!form) return [];
  const root = field.getRootNode() as Document | ShadowRoot;
  const all = root.querySelectorAll(
    "button,input[type=submit],input[type=image],input[type=button]",
  ) as NodeListOf<HTMLButtonElement>;
  const buttons = [...all].filter((button) => button.form === form);
  const byDefault = buttons.find((button) => button.type !== "button" && button.type !== "reset");
  return (byDefault ? [byDefault] : buttons.slice(0, 20)).map(idOf);
}
