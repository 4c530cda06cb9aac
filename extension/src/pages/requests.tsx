// What waits for a person.

import { useId } from "preact/hooks";
import { text } from "../text.ts";
import { act } from "./calls.ts";
import { type HeldTab, nameOf, type Session } from "./overview.ts";
import { Facts, Icon, Section } from "./parts.tsx";

function HandoffCard({ session, tab }: { session: Session; tab: HeldTab }) {
  const id = useId();
  const onTab = (method: string) => () => act(method, { tabId: tab.tabId });
  return (
    <article class="card request" aria-labelledby={id}>
      <header class="row">
        <Icon name="person" />
        <div class="grows">
          <h3 id={id}>{text("needsYou")}</h3>
          <Facts of={[tab.site, nameOf(session)]} />
        </div>
      </header>
      <p class="said" dir="auto">
        {tab.awaiting}
      </p>
      <div class="choices">
        <button type="button" onClick={onTab("tab.show")}>
          {text("showTab")}
        </button>
        <button type="button" class="primary" onClick={onTab("tab.handBack")}>
          {text("handBack")}
        </button>
      </div>
    </article>
  );
}

export function Requests({ sessions }: { sessions: Session[] }) {
  const handoffs = sessions.flatMap((session) =>
    session.tabs.filter((tab) => tab.awaiting).map((tab) => <HandoffCard key={tab.tabId} session={session} tab={tab} />),
  );
  const count = handoffs.length;
  return (
    <>
      <p class="unseen" role="status">
        {count > 0 && text("tipWaiting", count)}
      </p>
      {count > 0 && <Section title={text("waitingForYou")}>{handoffs}</Section>}
    </>
  );
}
