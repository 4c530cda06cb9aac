// In the worker, gives the bytes of the core's linear memory: the worker makes a view of it whenever the core looks at the clock.
new Promise((resolve) => {
  const View = DataView;
  globalThis.DataView = class extends View {
    constructor(buffer, ...rest) {
      super(buffer, ...rest);
      if (buffer.byteLength <= 1 << 20) return;
      globalThis.DataView = View;
      resolve(buffer.byteLength);
    }
  };
  chrome.tabs.onRemoved.dispatch(0);
});
