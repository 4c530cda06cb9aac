// What waits for a person.

import { useEffect, useId, useState } from "preact/hooks";
import type { Guard, HeldTab, Request, Session } from "../core.gen.ts";
import { actionName, questionOf, reasonOf, text } from "../text.ts";
import { act } from "./calls.ts";
import { nameOf } from "./overview.ts";
import { Facts, Icon, IconButton, Section } from "./parts.tsx";

// An agent decides when a card appears or goes, and so could slip one under a click that was meant for another.
const STEADY_MS = 600;

/** Whether the card has been in its place for long enough to have been seen. */
function useSteady(place: number): boolean {
  const [steadyAt, setSteadyAt] = useState<number>();
  useEffect(() => {
    setSteadyAt(undefined);
    const timer = setTimeout(setSteadyAt, STEADY_MS, place);
    return () => clearTimeout(timer);
  }, [place]);
  return steadyAt === place;
}

function ApprovalCard({ request, asker, place }: { request: Request; asker: string; place: number }) {
  const id = useId();
  const steady = useSteady(place);
  const choice = (answer: "once" | "always" | "decline", style = "") => {
    const ready = steady || answer === "decline";
    return (
      <button
        type="button"
        class={style}
        aria-disabled={!ready}
        aria-describedby={`${id} ${id}-what`}
        onClick={() => ready && act("guard.answer", { id: request.id, answer })}
      >
        {text(`choice_${answer}`)}
      </button>
    );
  };
  return (
    <article class="card request" aria-labelledby={id}>
      <header class="row">
        <Icon name="shield" />
        <div class="grows">
          <h3 id={id}>{questionOf(request)}</h3>
          <Facts of={[asker, request.source === "organisation" ? text("managedRule") : reasonOf(request)]} />
        </div>
        {!!request.tabId && (
          <IconButton icon="show" label={text("showTab")} onClick={() => act("tab.show", { tabId: request.tabId })} />
        )}
      </header>
      <div id={`${id}-what`} class="said">
        {/* Never cut short, since the end of a host is what tells it from a lookalike. */}
        <p class="strong">{request.site}</p>
        <p>
          {actionName(request.tool)} <bdi>{request.detail}</bdi>
        </p>
      </div>
      <div class="choices">
        {choice("decline")}
        {choice("once", "primary")}
        {request.always && choice("always", "wide")}
      </div>
    </article>
  );
}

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

export function Requests({ sessions = [], guard }: { sessions?: Session[]; guard?: Guard }) {
  const approvals = (guard?.pending ?? []).map((request, place) => {
    const { session: sessionId, client } = request;
    const asker = nameOf(sessions.find((session) => session.sessionId === sessionId) ?? { sessionId, client });
    return <ApprovalCard key={request.id} request={request} asker={asker} place={place} />;
  });
  const handoffs = sessions.flatMap((session) =>
    session.tabs
      .filter((tab) => tab.awaiting)
      .map((tab) => <HandoffCard key={tab.tabId} session={session} tab={tab} />),
  );
  const count = approvals.length + handoffs.length;
  return (
    <>
      <p class="unseen" role="status">
        {count > 0 && text("tipWaiting", count)}
      </p>
      {guard?.managedFault && (
        <p class="card row error" role="alert">
          {text("managedFault", guard.managedFault)}
        </p>
      )}
      {count > 0 && (
        <Section title={text("waitingForYou")}>
          {approvals}
          {handoffs}
        </Section>
      )}
    </>
  );
}
