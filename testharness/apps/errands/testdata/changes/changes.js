// Keeps the times at which the page's markup or a field changed, or a transition ended.
window.changeTimes = [];
{
  const note = () => window.changeTimes.push(Date.now());
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(note).observe(document, everything);
  for (const type of ["input", "transitionend", "animationend", "load"]) addEventListener(type, note, true);
}
