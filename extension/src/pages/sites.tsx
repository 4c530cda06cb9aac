// The lists of sites: the user's, and the organisation's.

import type { TargetedSubmitEvent } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import type { BadEntry, Coverage, Guard } from "../core.gen.ts";
import type { Why } from "../messages.ts";
import { categoryName, type TextName, text } from "../text.ts";
import { act, call } from "./calls.ts";
import { Locked } from "./controls.tsx";
import { IconButton, Section } from "./parts.tsx";
import { Explanation } from "./problem.tsx";

/** An entry of a list, with what it covers in words. */
function Site({ site, coverage }: { site: string; coverage: Coverage | undefined }) {
  return (
    <span class="grows">
      <span class="site">{site}</span>
      {coverage && <span class="note">{text(`covers_${coverage.kind}` as TextName, coverage.site)}</span>}
    </span>
  );
}

interface SiteListProps {
  list: "allow" | "block";
  sites: string[];
  names: Guard["names"];
  coverage: Record<string, Coverage>;
  note: string;
}

function SiteList({ list, sites, names, coverage, note }: SiteListProps) {
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const [refusal, setRefusal] = useState<Why>("");

  async function add(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const entries = field.current?.value.split(/[\s,;，、；]+/).filter(Boolean) ?? [];
    const bad = (await call<BadEntry | null>("guard.check", { [list]: entries })).data?.value;
    if (bad) {
      const why = text(`badEntry_${bad.fault}` as TextName, bad.entry, bad.site);
      return setRefusal(entries.length > 1 ? `${why} ${text("noneAdded")}` : why);
    }
    const { error } = await call("guard.set", { [list]: entries });
    setRefusal(error ?? "");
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
          <Explanation of={refusal} />
        </p>
      </form>
      <ul class="sites" aria-labelledby={`${id}-label`}>
        {sites.map((site) => (
          <li key={site} class="line">
            <Site site={names[site] ?? site} coverage={coverage[site]} />
            <IconButton icon="close" label={text("remove", names[site] ?? site)} onClick={() => remove(site)} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Sites({ guard }: { guard: Guard }) {
  if (!guard.guarded && guard.allowed.length + guard.blocked.length === 0) {
    return (
      <Section title={text("sites")}>
        <p class="card row setting note">{text("blockNeedsGuard")}</p>
      </Section>
    );
  }
  return (
    <Section title={text("sites")}>
      <SiteList
        list="allow"
        sites={guard.allowed}
        names={guard.names}
        coverage={guard.allowing}
        note={text("allowNote")}
      />
      <SiteList
        list="block"
        sites={guard.blocked}
        names={guard.names}
        coverage={guard.restricting}
        note={text(guard.guarded ? "blockNote" : "blockNoteIdle")}
      />
    </Section>
  );
}

export function OrganisationLists({ guard: { managed, names, allowing, restricting } }: { guard: Guard }) {
  const { deny, confirm, sites } = managed.actionPolicy ?? {};
  const both = (one: string[] = [], other: string[] = []) => [...new Set([...one, ...other])];
  // Those with a coverage are lists of sites.
  const lists: [TextName, string[] | undefined, Record<string, Coverage>?][] = [
    ["managedOnly", managed.allowedDomains, allowing],
    ["sites_block", both(managed.blockedDomains, sites?.deny), restricting],
    ["managedConfirm", both(managed.confirmDomains, sites?.confirm), restricting],
    ["sites_allow", sites?.allow, allowing],
    ["managedDeny", deny?.map(categoryName)],
    ["managedAsk", confirm?.map(categoryName)],
    ["managedAgents", managed.disabledAgents],
  ];
  const given = lists.filter(([, entries]) => entries?.length);
  if (given.length === 0) return null;
  return (
    <Section title={text("managed")}>
      {given.map(([label, entries, coverage]) => (
        <div key={label} class="card">
          <div class="row setting">
            <div class="grows">
              {text(label)}
              {!coverage && <span class="note">{entries?.join(text("comma"))}</span>}
            </div>
            <Locked />
          </div>
          {coverage && (
            <ul class="sites" aria-label={text(label)}>
              {entries?.map((site) => (
                <li key={site} class="line">
                  <Site site={names[site] ?? site} coverage={coverage[site]} />
                </li>
              ))}
            </ul>
          )}
        </div>
      ))}
    </Section>
  );
}
