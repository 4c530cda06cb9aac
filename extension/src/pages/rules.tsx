// The options of Guarded Mode, and what the organisation has set.

import type { TargetedSubmitEvent } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { type TextName, text, textFor } from "../text.ts";
import { categoryName } from "../wording.ts";
import { act, call } from "./calls.ts";
import { Locked, Switch } from "./controls.tsx";
import { type Guard, isManaged, type Managed, type Rule } from "./guard.ts";
import { Fold, IconButton, Section } from "./parts.tsx";

const set = (change: object) => act("guard.set", change);

// The core gives its rules in no order.
const ASKABLE = ["purchase", "payment_input", "password_input", "download"];
const ON_SITES = ["read", "navigation", "input", "eval", "upload", "download", "download_url"];

export function Mode({ guard }: { guard: Guard }) {
  return (
    <Section title={text("mode")}>
      <div class="card" role="radiogroup" aria-label={text("mode")}>
        {(["trusted", "guarded"] as const).map((mode) => (
          <label key={mode} class="row setting">
            <input
              type="radio"
              name="mode"
              checked={guard.guarded === (mode === "guarded")}
              aria-labelledby={mode}
              aria-describedby={`${mode}-note`}
              onChange={() => set({ guarded: mode === "guarded" })}
            />
            <span class="grows">
              <span id={mode}>{text(`mode_${mode}`)}</span>
              <span id={`${mode}-note`} class="note">
                {text(`modeNote_${mode}`)}
              </span>
            </span>
          </label>
        ))}
        {isManaged(guard) && (
          <p class="row setting">
            <span class="grows note">{text("managedInEither")}</span>
            <Locked />
          </p>
        )}
      </div>
    </Section>
  );
}

/** Outside Guarded Mode only the organisation's rules apply, so only those are shown. */
export function Rules({ guard }: { guard: Guard }) {
  const row = (rule: Rule | undefined, label: string, note: string | undefined, change: (on: boolean) => object) =>
    rule &&
    (guard.guarded || rule.locked) && (
      <Switch key={label} label={label} note={note} {...rule} onChange={(on) => set(change(on))} />
    );
  const always = [
    row(guard.sensitiveSites, text("sensitiveSites"), text("sensitiveSitesNote"), (on) => ({ sensitiveSites: on })),
    ...ASKABLE.map((c) => row(guard.ask[c], categoryName(c), textFor("askNote", c), (on) => ({ ask: { [c]: on } }))),
  ].filter(Boolean);
  const onNewSites = ON_SITES.map((c) =>
    row(guard.firstVisit[c], categoryName(c), undefined, (on) => ({ firstVisit: { [c]: on } })),
  ).filter(Boolean);
  if (always.length + onNewSites.length === 0) return null;
  const chosen = ON_SITES.filter((c) => guard.firstVisit[c]?.on && (guard.guarded || guard.firstVisit[c].locked));
  return (
    <Section title={text("rules")}>
      <div class="card">
        {always}
        {onNewSites.length > 0 && (
          <Fold
            title={text("firstVisit")}
            note={chosen.map(categoryName).join(text("comma")) || text("firstVisitNote")}
          >
            {onNewSites}
          </Fold>
        )}
      </div>
    </Section>
  );
}

function SiteList({ list, sites, note }: { list: "allow" | "block"; sites: string[]; note: string }) {
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const [refusal, setRefusal] = useState("");

  async function add(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const { error } = await call("guard.set", { [list]: field.current?.value.split(/[\s,;，、；]+/).filter(Boolean) });
    setRefusal(error?.code === "INVALID_ARGUMENT" ? text("notSite") : (error?.message ?? ""));
    if (!error) form.reset();
  }

  async function remove(site: string) {
    if (await set({ forget: [site] })) field.current?.focus({ preventScroll: true }); // its button has gone
  }

  return (
    <div class="card">
      <form class="row setting" onSubmit={add}>
        <label class="grows" for={id}>
          <span id={`${id}-label`}>{text(`sites_${list}`)}</span>
          <span class="note">{note}</span>
        </label>
        <input
          id={id}
          ref={field}
          required
          placeholder="example.com"
          autocomplete="off"
          spellcheck={false}
          aria-labelledby={`${id}-label`}
          aria-invalid={!!refusal}
          aria-describedby={`${id}-refusal`}
        />
        <button type="submit" aria-describedby={`${id}-label`}>
          {text("add")}
        </button>
        <p id={`${id}-refusal`} class="error" role="alert">
          {refusal}
        </p>
      </form>
      <ul class="sites" aria-labelledby={`${id}-label`}>
        {sites.map((site) => (
          <li key={site} class="line">
            <span class="grows">{site}</span>
            <IconButton icon="close" label={text("remove", site)} onClick={() => remove(site)} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Sites({ guard }: { guard: Guard }) {
  if (!guard.guarded && guard.allowed.length + guard.blocked.length === 0) return null;
  return (
    <Section title={text("sites")}>
      <SiteList list="allow" sites={guard.allowed} note={text("allowNote")} />
      <SiteList list="block" sites={guard.blocked} note={text(guard.guarded ? "blockNote" : "blockNoteIdle")} />
    </Section>
  );
}

export function OrganisationLists({ managed }: { managed: Managed }) {
  const { deny, confirm, sites } = managed.actionPolicy ?? {};
  const both = (one: string[] = [], other: string[] = []) => [...new Set([...one, ...other])];
  const lists: [TextName, string[] | undefined][] = [
    ["managedOnly", managed.allowedDomains],
    ["sites_block", both(managed.blockedDomains, sites?.deny)],
    ["managedConfirm", both(managed.confirmDomains, sites?.confirm)],
    ["sites_allow", sites?.allow],
    ["managedDeny", deny?.map(categoryName)],
    ["managedAsk", confirm?.map(categoryName)],
    ["managedAgents", managed.disabledAgents],
  ];
  const given = lists.filter(([, entries]) => entries?.length);
  if (given.length === 0) return null;
  return (
    <Section title={text("managed")}>
      <div class="card">
        {given.map(([label, entries]) => (
          <div key={label} class="row setting">
            <div class="grows">
              {text(label)}
              <span class="note">{entries?.join(text("comma"))}</span>
            </div>
            <Locked />
          </div>
        ))}
      </div>
    </Section>
  );
}
