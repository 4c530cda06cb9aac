// Runs in a page's own world, and answers its questions about the position.

/** @param {{latitude: number, longitude: number, known: boolean}} position one that is not known ends the emulation */
// biome-ignore lint/correctness/noUnusedVariables: emulation.go adds the call
const emulatePosition = (position) => {
  const moved = "emulated-position";
  // An earlier run takes the position over, so that the page's watches go on.
  if (!dispatchEvent(new CustomEvent(moved, { detail: position, cancelable: true }))) return;
  const allowed = Reflect.get(document, "featurePolicy")?.allowsFeature("geolocation") ?? true;
  if (!position.known || !isSecureContext || !allowed) return;

  const { geolocation, permissions } = navigator;
  /** @type {Map<number, PositionCallback>} */
  const watches = new Map();
  let lastWatch = 2 ** 30; // far from the browser's own ids
  /** @param {PositionCallback} callback */
  const tell = (callback) => {
    const { latitude, longitude } = position;
    const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
    const coords = { latitude, longitude, accuracy: 10, ...unknown };
    const fix = { coords: { ...coords, toJSON: () => coords }, timestamp: Date.now() };
    callback({ ...fix, toJSON: () => fix });
  };
  geolocation.getCurrentPosition = (callback) => void setTimeout(() => tell(callback));
  geolocation.watchPosition = (callback) => {
    const id = ++lastWatch;
    watches.set(id, callback);
    setTimeout(() => watches.has(id) && tell(callback));
    return id;
  };
  geolocation.clearWatch = (id) => watches.delete(id) || Geolocation.prototype.clearWatch.call(geolocation, id);
  permissions.query = async (wanted) => {
    const status = await Permissions.prototype.query.call(permissions, wanted);
    return wanted.name === "geolocation" ? Object.defineProperty(status, "state", { value: "granted" }) : status;
  };

  const listening = new AbortController();
  const end = () => {
    listening.abort();
    for (const name of ["getCurrentPosition", "watchPosition", "clearWatch"]) Reflect.deleteProperty(geolocation, name);
    Reflect.deleteProperty(permissions, "query");
  };
  /** @param {Event} event */
  const move = (event) => {
    event.preventDefault();
    position = /** @type {CustomEvent} */ (event).detail;
    if (!position.known) return end();
    for (const callback of watches.values()) setTimeout(() => position.known && tell(callback));
  };
  addEventListener(moved, move, { signal: listening.signal });
  // While the debugger is attached the page counts as visible, so this tells that it has gone without a word.
  const endIfHidden = () => document.hidden && end();
  document.addEventListener("visibilitychange", endIfHidden, { signal: listening.signal });
};
