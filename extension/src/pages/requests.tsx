// What waits for a person.

import { useEffect, useId, useState } from "preact/hooks";
import type { Guard, HeldTab, Request, Session } from "../core.gen.ts";
import { actionName, detailOf, questionOf, reasonOf, siteName, text } from "../text.ts";
import { act } from "./calls.ts";
import { type Caller, nameOf, tieBreaker } from "./overview.ts";
import { Facts, Icon, IconButton, Section } from "./parts.tsx";
import { Explanation } from "./problem.tsx";

// An agent decides when a card appears or goes, and so could slip one under a click that was meant for another.
const STEADY_MS = 600;

/** Whether the card has been in its place for long enough to have been seen. */
function useSteady(place: string): boolean {
  const [steadyAt, setSteadyAt] = useState<string>();
  useEffect(() => {
    setSteadyAt(undefined);
    const timer = setTimeout(setSteadyAt, STEADY_MS, place);
    return () => clearTimeout(timer);
  }, [place]);
  return steadyAt === place;
}

function ApprovalCard({ request, asker, place }: { request: Request; asker: string; place: string }) {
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
        <p class="strong">{siteName(request.site)}</p>
        <p>
          {actionName(request.tool)} <bdi>{detailOf(request)}</bdi>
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

function HandoffCard({ asker, tab }: { asker: string; tab: HeldTab }) {
  const id = useId();
  const onTab = (method: string) => () => act(method, { tabId: tab.tabId });
  return (
    <article class="card request" aria-labelledby={id}>
      <header class="row">
        <Icon name="person" />
        <div class="grows">
          <h3 id={id}>{text("needsYou")}</h3>
          <Facts of={[siteName(tab.site), asker]} />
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
  const pending = guard?.pending ?? [];
  const callerOf = ({ session: sessionId, client }: Request): Caller =>
    sessions.find((session) => session.sessionId === sessionId) ?? { sessionId, client };
  const callers = [...sessions, ...pending.map(callerOf)];
  const asker = (caller: Caller) => [nameOf(caller), tieBreaker(caller, callers)].filter(Boolean).join(" · ");
  const approvals = pending.map((request, i) => {
    // A longer name on this card, or on one above it, moves its buttons too.
    const place = JSON.stringify(pending.slice(0, i + 1).map((each) => asker(callerOf(each))));
    return <ApprovalCard key={request.id} request={request} asker={asker(callerOf(request))} place={place} />;
  });
  const handoffs = sessions.flatMap((session) =>
    session.tabs
      .filter((tab) => tab.awaiting)
      .map((tab) => <HandoffCard key={tab.tabId} asker={asker(session)} tab={tab} />),
  );
  const count = approvals.length + handoffs.length;
  return (
    <>
      <p class="unseen" role="status">
        {count > 0 && text("tipWaiting", count)}
      </p>
      {guard?.managedFault && (
        <p class="card row error" role="alert">
          <span>
            {text("managedFault")} <Explanation of={{ code: "INVALID_ARGUMENT", message: guard.managedFault }} />
          </span>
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
