// The page that stays in front in the agent window.

import { text } from "../text.ts";
import { show } from "./parts.tsx";

show(
  text("agentWindow"),
  <main>
    <img alt="" src="icons/icon.svg" />
    <h1>{text("windowHeading")}</h1>
    <p>{text("windowWhy")}</p>
    <p>{text("windowYours")}</p>
  </main>,
);
