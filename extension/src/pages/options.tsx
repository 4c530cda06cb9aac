// The options page.

import type { Guard, Overview } from "../core.gen.ts";
import { text } from "../text.ts";
import { AgentTabs, Connection } from "./browser.tsx";
import { link as sharedLink, useRead } from "./calls.ts";
import { show } from "./parts.tsx";
import { Problem } from "./problem.tsx";
import { Records } from "./records.tsx";
import { Requests } from "./requests.tsx";
import { Mode, Rules } from "./rules.tsx";
import { OrganisationLists, Sites } from "./sites.tsx";

function Options() {
  const link = sharedLink.use();
  const overview = useRead<Overview>("panel.overview");
  const guard = useRead<Guard>("guard.get");
  return (
    <main>
      <h1 class="line">
        <img alt="" src="icons/icon.svg" />
        {text("optionsTitle")}
      </h1>
      <Requests sessions={overview?.sessions} guard={guard} />
      {link && <Connection link={link} settings={overview?.settings} />}
      {overview && <AgentTabs settings={overview.settings} />}
      {guard && (
        <>
          <Mode guard={guard} />
          <Rules guard={guard} />
          <Sites guard={guard} />
          <OrganisationLists guard={guard} />
          <Records guard={guard} />
        </>
      )}
      <Problem />
    </main>
  );
}

show(text("optionsTitle"), <Options />);
