// Talks to the listeners that ../pageworld.go leaves in the page's own world.

let channelName = "";

/** @param name that the events to and from the listeners start with */
export function useChannel(name: string) {
  channelName = name;
}

export function tellListeners(news: string) {
  dispatchEvent(new Event(channelName + news));
}

export function askListeners(question: string) {
  let answers: string[] = [];
  const take = (event: Event) => {
    const { detail } = event as CustomEvent;
    if (typeof detail === "string") answers = detail.toWellFormed().split("\0").filter(Boolean);
  };
  addEventListener(`${channelName}${question}!`, take);
  tellListeners(question);
  removeEventListener(`${channelName}${question}!`, take);
  return answers;
}
