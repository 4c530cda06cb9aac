// The lists of sites: the user's, and the organisation's.

import type { TargetedSubmitEvent } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { type TextName, text } from "../text.ts";
import { categoryName } from "../wording.ts";
import { act, call } from "./calls.ts";
import { Locked } from "./controls.tsx";
import type { Guard, Managed } from "./guard.ts";
import { IconButton, Section } from "./parts.tsx";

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
    if (await act("guard.set", { forget: [site] })) field.current?.focus({ preventScroll: true }); // its button has gone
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
