// The page's uncaught errors. Our world does not hear them, so ../errors.go leaves a listener in the page's own, which answers when asked.

const MAX_KNOWN_ERRORS = 100;

let errorChannel = "";
/** @type {Set<string>} those that the page throws by itself, between actions */
const idleErrors = new Set();
/** @type {Set<string>} */
const actionErrors = new Set();

/** @param {string} name of the events by which the listener is asked */
export function useErrorChannel(name) {
  errorChannel = name;
}

/** The errors since the last call. */
export function takeErrors() {
  /** @type {string[]} */
  let errors = [];
  /** @param {Event} event */
  const take = (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (typeof detail === "string") errors = detail.toWellFormed().split("\0").filter(Boolean);
  };
  addEventListener(`${errorChannel}!`, take);
  dispatchEvent(new Event(errorChannel));
  removeEventListener(`${errorChannel}!`, take);
  return errors;
}

export function forgetErrors() {
  if (idleErrors.size > MAX_KNOWN_ERRORS) idleErrors.clear();
  for (const error of takeErrors()) idleErrors.add(error);
  actionErrors.clear();
}

/** The errors since forgetErrors, without those that the page was throwing anyway. */
export function errorsOfAction() {
  for (const error of takeErrors()) if (!idleErrors.has(error)) actionErrors.add(error);
  return [...actionErrors];
}
