// Talks to the listeners that ../pageworld.go leaves in the page's own world.

let channelName = "";

/** @param {string} name that the events to and from the listeners start with */
export function useChannel(name) {
  channelName = name;
}

/** @param {string} news */
export function tellListeners(news) {
  dispatchEvent(new Event(channelName + news));
}

/** @param {string} question */
export function askListeners(question) {
  /** @type {string[]} */
  let answers = [];
  /** @param {Event} event */
  const take = (event) => {
    const { detail } = /** @type {CustomEvent} */ (event);
    if (typeof detail === "string") answers = detail.toWellFormed().split("\0").filter(Boolean);
  };
  addEventListener(`${channelName}${question}!`, take);
  tellListeners(question);
  removeEventListener(`${channelName}${question}!`, take);
  return answers;
}
