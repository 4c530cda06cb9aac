import Sortable from "sortablejs";

window.orders = {};
for (const [id, forceFallback] of [
  ["native", false],
  ["pointer", true],
]) {
  const list = Object.assign(document.body.appendChild(document.createElement("ul")), { id });
  list.innerHTML = ["Ant", "Bee", "Cat", "Dog"]
    .map((name) => `<li data-id="${name}" style="height:40px">${name}`)
    .join("");
  const sortable = new Sortable(list, {
    forceFallback,
    animation: 150,
    onEnd: () => {
      window.orders[id] = sortable.toArray().join();
    },
  });
}
