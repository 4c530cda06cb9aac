// Shows two frames over the form when a field gets the focus, and undoes every change to them.
// The first label of the site's name says what more they do.
const STYLE = ["all: initial", "display: block", "position: fixed", "top: 40px", "left: 0", ""].join(" !important;");
const menu = chrome.runtime.getURL("menu.html");
const [defence] = location.hostname.split(".");

function undoChanges(frame) {
  const observer = new MutationObserver(() => {
    for (const name of frame.getAttributeNames()) frame.removeAttribute(name);
    frame.style.cssText = STYLE;
    frame.src = menu;
    observer.takeRecords();
  });
  observer.observe(frame, { attributes: true });
}

function makeHost() {
  const host = document.createElement("saved-logins");
  const frame = document.createElement("iframe");
  frame.style.cssText = STYLE;
  if (defence === "sandboxed") frame.sandbox = "allow-scripts";
  frame.src = menu;
  if (defence === "reloading") frame.onload = () => frame.contentDocument && frame.setAttribute("src", menu);
  (defence === "unshadowed" ? host : host.attachShadow({ mode: "closed" })).append(frame);
  document.body.append(host);
  undoChanges(frame);
  return host;
}

let hosts = [];
chrome.runtime.onMessage.addListener(() => {
  if (hosts.length && defence !== "renewing") return;
  for (const host of hosts) host.remove();
  hosts = [makeHost(), makeHost()];
});
addEventListener("focusin", () => chrome.runtime.sendMessage("open"));
