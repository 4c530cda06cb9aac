// The options page.

import { text } from "../text.ts";
import { AgentTabs, Connection } from "./browser.tsx";
import { link as sharedLink, useRead, useShared } from "./calls.ts";
import type { Overview } from "./overview.ts";
import { show } from "./parts.tsx";
import { Problem } from "./problem.tsx";
import { Requests } from "./requests.tsx";

function Options() {
  const link = useShared(sharedLink);
  const overview = useRead<Overview>("panel.overview");
  return (
    <main>
      <h1 class="line">
        <img alt="" src="icons/icon.svg" />
        {text("optionsTitle")}
      </h1>
      {overview && <Requests sessions={overview.sessions} />}
      {link && <Connection link={link} settings={overview?.settings} />}
      {overview && <AgentTabs settings={overview.settings} />}
      <Problem />
    </main>
  );
}

show(text("optionsTitle"), <Options />);
