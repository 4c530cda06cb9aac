// The probe that runs in the same world. Importing its modules would make a second copy, with other ids.

import type * as Probe from "../../page/probe/ts/index.ts";

export const {
  elementEvenIfLoose,
  flatContains,
  flatParentOf,
  focusedElement,
  heldBy,
  idOf,
  isTuckedAway,
  read,
  shadowOf,
  token,
} = (globalThis as unknown as { probe: typeof Probe }).probe;
