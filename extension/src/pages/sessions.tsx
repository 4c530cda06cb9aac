// A session's card, with its tabs and latest actions, and the cards of sessions that are over.

import { useId } from "preact/hooks";
import type { Action, Finished, HeldTab, Session } from "../core.gen.ts";
import { OWN_SESSION } from "../messages.ts";
import { actionName, errorName, siteName, text } from "../text.ts";
import { act } from "./calls.ts";
import { type Caller, clientOf, nameOf, tieBreaker } from "./overview.ts";
import { Facts, Favicon, Icon, Section, useFew } from "./parts.tsx";

const FEW_ACTIONS = 3;

function stateOf(session: Session): string {
  if (session.paused) return text("statePaused");
  if (session.handedOff) return text("stateHandedOff");
  if (session.actions.some((action) => action.running)) return text("stateWorking");
  return text(session.running ? "stateIdle" : "stateGone");
}

function TabRow({ tab, stopped }: { tab: HeldTab; stopped: boolean }) {
  const id = useId();
  const withUser = tab.taken || !!tab.awaiting;
  const standing = withUser ? text("tabWithYou") : tab.claimed ? text("tabYours") : tab.mark && text("tabKept");
  return (
    <li class="tab">
      <button type="button" class="plain grows" title={tab.url} onClick={() => act("tab.show", { tabId: tab.tabId })}>
        <Favicon url={tab.url || "about:blank"} />
        <span class="grows">
          <bdi id={id} class="clipped">
            {tab.title || tab.url || text("blankTab")}
          </bdi>
          <Facts of={[standing, siteName(tab.site)]} />
        </span>
      </button>
      {(withUser || !stopped) && (
        <button
          type="button"
          class={withUser ? "tonal" : "quiet"}
          aria-describedby={id}
          onClick={() => act(withUser ? "tab.handBack" : "tab.takeOver", { tabId: tab.tabId })}
        >
          {text(withUser ? "handBack" : "takeOver")}
        </button>
      )}
    </li>
  );
}

function ActionRow({ action }: { action: Action }) {
  const started = new Date(action.started);
  const held = action.error === "CONFIRMATION_REQUIRED";
  const outcome = action.running ? "running" : held ? "waiting" : action.error ? "failed" : "done";
  const why = action.error && errorName(action.error);
  return (
    <li class="action">
      <Icon name={outcome} label={text(`outcome_${outcome}`)} />
      <span class="grows">
        <span class="clipped">
          {actionName(action.tool, action.variant)}{" "}
          {action.element && (
            <q>
              <bdi>{action.element}</bdi>
            </q>
          )}
        </span>
        <Facts of={[why, siteName(action.site)]} />
      </span>
      <time class="note" dateTime={started.toISOString()}>
        {started.toLocaleTimeString(chrome.i18n.getUILanguage(), { timeStyle: "short" })}
      </time>
    </li>
  );
}

function ActionList({ actions }: { actions: Action[] }) {
  return (
    <ol class="actions" aria-label={text("latestActions")}>
      {actions.map((action, i) => (
        <ActionRow key={i} action={action} />
      ))}
    </ol>
  );
}

function Title({ id, session, among, fact }: { id: string; session: Caller; among: Caller[]; fact: string }) {
  const { name, sessionId } = session;
  const who = name ? [clientOf(session), tieBreaker(session, among)] : [sessionId];
  return (
    <div class="grows">
      <h3 id={id} class="clipped">
        <bdi>{nameOf(session)}</bdi>
      </h3>
      <Facts of={sessionId === OWN_SESSION ? [fact] : [fact, ...who]} />
    </div>
  );
}

export function SessionCard({ session, among }: { session: Session; among: Session[] }) {
  const id = useId();
  const [shown, showMore] = useFew(session.actions, FEW_ACTIONS);
  const { sessionId, tabs, actions, handedOff } = session;
  const own = sessionId === OWN_SESSION;
  const steer = (method: string) => () => act(method, {}, sessionId);
  return (
    <article class="card" aria-labelledby={id}>
      <header class="row">
        <Title id={id} session={session} among={among} fact={stateOf(session)} />
        <button
          type="button"
          class={handedOff ? "primary" : ""}
          aria-describedby={id}
          onClick={steer(handedOff ? "session.resume" : "session.pause")}
        >
          <Icon name={handedOff ? "play" : "pause"} />
          {text(session.paused ? "resume" : handedOff ? "handBack" : "pause")}
        </button>
      </header>
      {tabs.length > 0 && (
        <ul class="tabs" aria-label={text("tabs")}>
          {tabs.map((tab) => (
            <TabRow key={tab.tabId} tab={tab} stopped={handedOff} />
          ))}
        </ul>
      )}
      {actions.length > 0 && <ActionList actions={shown} />}
      <footer>
        {showMore}
        {tabs.length > 0 && (
          <button type="button" class="quiet last" title={text("releaseTip")} onClick={steer("session.release")}>
            {text("release")}
          </button>
        )}
        {own && (
          <button type="button" class="quiet last" title={text("endTip")} onClick={steer("session.end")}>
            {text("end")}
          </button>
        )}
      </footer>
    </article>
  );
}

function FinishedCard({ session, among }: { session: Finished; among: Finished[] }) {
  const id = useId();
  const [shown, showMore] = useFew(session.actions, FEW_ACTIONS);
  const day = new Date(session.actions[0]?.started ?? 0).toLocaleDateString(chrome.i18n.getUILanguage(), {
    dateStyle: "medium",
  });
  return (
    <article class="card" aria-labelledby={id}>
      <header class="row">
        <Title id={id} session={session} among={among} fact={day} />
      </header>
      <ActionList actions={shown} />
      <footer>{showMore}</footer>
    </article>
  );
}

export function FinishedSessions({ sessions }: { sessions: Finished[] }) {
  if (sessions.length === 0) return null;
  return (
    <Section title={text("finishedSessions")}>
      {sessions.map((session) => (
        <FinishedCard key={`${session.sessionId} ${session.actions[0]?.started}`} session={session} among={sessions} />
      ))}
      <button type="button" class="quiet" onClick={() => act("panel.clearFinished", {})}>
        {text("clearFinished")}
      </button>
    </Section>
  );
}
