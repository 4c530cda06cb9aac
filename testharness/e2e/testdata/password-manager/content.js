// Shows a menu in a closed shadow root, when a password field gets the focus or every fourth key, or at once if there is an #eager.
function showMenu() {
  document.querySelector("saved-logins")?.remove();
  const host = document.createElement("saved-logins");
  const frame = Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") });
  host.attachShadow({ mode: "closed" }).append(frame);
  document.body.append(host);
}

addEventListener("focusin", ({ target }) => target.type === "password" && showMenu());
addEventListener("input", ({ target }) => target.type === "password" && target.value.length % 4 === 0 && showMenu());
if (document.querySelector("#eager")) showMenu();
