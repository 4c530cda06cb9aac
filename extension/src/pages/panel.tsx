// The side panel.

import { useEffect } from "preact/hooks";
import type { Guard, Overview, Session } from "../core.gen.ts";
import { text } from "../text.ts";
import { readAgain, link as sharedLink, useRead } from "./calls.ts";
import { LinkState, Pairing } from "./connection.tsx";
import { isManaged } from "./overview.ts";
import { Icon, IconButton, Section, show } from "./parts.tsx";
import { Picks } from "./picks.tsx";
import { Problem } from "./problem.tsx";
import { Requests } from "./requests.tsx";
import { Routines } from "./routines.tsx";
import { FinishedSessions, SessionCard } from "./sessions.tsx";
import { ToolBox } from "./toolbox.tsx";

/** The core is not told when a title changes, which would cost it something in every tab all day. */
function useFreshTitles(sessions: Session[] = []): void {
  useEffect(() => {
    const onUpdated = (id: number, { title, url }: chrome.tabs.OnUpdatedInfo) => {
      if ((title || url) && sessions.some(({ tabs }) => tabs.some((tab) => tab.tabId === id))) readAgain();
    };
    chrome.tabs.onUpdated.addListener(onUpdated);
    return () => chrome.tabs.onUpdated.removeListener(onUpdated);
  }, [sessions]);
}

function NoSessions() {
  return (
    <div class="empty">
      <Icon name="tabs" />
      <p class="strong">{text("noSessions")}</p>
      <p class="note">{text("noSessionsNote")}</p>
    </div>
  );
}

function Panel() {
  const link = sharedLink.use();
  const overview = useRead<Overview>("panel.overview");
  const guard = useRead<Guard>("guard.get");
  const mode = guard && text(guard.guarded ? "mode_guarded" : isManaged(guard) ? "managed" : "mode_trusted");
  useFreshTitles(overview?.sessions);
  const needsCode = link?.state === "unpaired" || link?.state === "refused";
  return (
    <main>
      <h1 class="unseen">pi-browser</h1>
      <div class="card">
        <div class="row">
          {link ? (
            <LinkState link={link} detail={[overview?.settings.profile, mode].filter(Boolean).join(" · ")} />
          ) : (
            <span class="grows" />
          )}
          <IconButton icon="settings" label={text("options")} onClick={() => chrome.runtime.openOptionsPage()} />
        </div>
        {link && <Pairing link={link} />}
      </div>
      <Requests sessions={overview?.sessions} guard={guard} />
      {overview && !needsCode && <Picks waiting={overview.picks} />}
      {overview && overview.sessions.length > 0 && (
        <Section title={text("sessions")}>
          {overview.sessions.map((session) => (
            <SessionCard key={session.sessionId} session={session} among={overview.sessions} />
          ))}
        </Section>
      )}
      {overview && <Routines />}
      {overview?.sessions.length === 0 && !needsCode && <NoSessions />}
      {overview && <FinishedSessions sessions={overview.finished} />}
      {overview && <ToolBox />}
      <Problem />
    </main>
  );
}

show("pi-browser", <Panel />);
