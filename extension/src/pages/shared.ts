import { useEffect, useState } from "preact/hooks";

/** A value that components follow. */
export class Shared<T> extends EventTarget {
  value: T;

  constructor(value: T) {
    super();
    this.value = value;
  }

  set(value: T): void {
    this.value = value;
    this.dispatchEvent(new Event("change"));
  }
}

export function useShared<T>(shared: Shared<T>): T {
  const [, setValue] = useState(shared.value);
  useEffect(() => {
    const follow = () => setValue(shared.value);
    follow();
    shared.addEventListener("change", follow);
    return () => shared.removeEventListener("change", follow);
  }, [shared]);
  return shared.value;
}
