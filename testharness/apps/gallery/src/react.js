import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

export const mount = (element) => createRoot(document.getElementById("app")).render(element);

window.state = {};

// useState, whose value tests can read as window.state[name].
export function useExposedState(name, initial) {
  const [value, setValue] = useState(initial);
  useEffect(() => {
    window.state[name] = value;
  }, [name, value]);
  return [value, setValue];
}
