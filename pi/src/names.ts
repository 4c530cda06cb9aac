// Remembers what replies have called each ref, so that the user sees "Save" where the model wrote e3.

const MAX_NAMES = 20_000;

// An element as a reply writes it: its kind, perhaps a name and states, and its ref. In a page's text a backslash breaks a ref.
const ELEMENT = /([\w<>-]+)(?: ("(?:[^"\\\n]|\\.){0,400}"))?(?: \[[^\]\n]{1,80}\]){0,6}? \[e(\d+)\]/g;
const REF = /^\s*\[?(?:@|ref=)?e(\d+)\]?\s*$/;

export class ElementNames {
  readonly #byRef = new Map<string, string>();

  learn(text: string): void {
    for (const [, kind = "", name, ref = ""] of text.matchAll(ELEMENT)) {
      this.#byRef.delete(ref);
      this.#byRef.set(ref, name ?? kind);
    }
    for (const ref of this.#byRef.keys()) {
      if (this.#byRef.size <= MAX_NAMES) break;
      this.#byRef.delete(ref);
    }
  }

  /** A target that is no known ref stays as it is. */
  of(target: string): string {
    return this.#byRef.get(REF.exec(target)?.[1] ?? "") ?? target;
  }
}
