// The choice of mode, and the switches of Guarded Mode.

import type { Guard, Rule } from "../core.gen.ts";
import { categoryName, text, textFor } from "../text.ts";
import { act } from "./calls.ts";
import { Locked, Switch } from "./controls.tsx";
import { isManaged } from "./overview.ts";
import { Fold, Section } from "./parts.tsx";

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
