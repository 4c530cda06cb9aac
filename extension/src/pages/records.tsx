// What became of the calls that ran into a rule.

import type { Guard } from "../core.gen.ts";
import { actionName, detailOf, reasonOf, siteName, text, textFor } from "../text.ts";
import { act } from "./calls.ts";
import { Section, useFew } from "./parts.tsx";

const FEW_RECORDS = 10;

const when = new Intl.DateTimeFormat(chrome.i18n.getUILanguage(), {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

export function Records({ guard: { guarded, records } }: { guard: Guard }) {
  const [shown, showMore] = useFew(records, FEW_RECORDS);
  if (!guarded && records.length === 0) return null;
  return (
    <Section title={text("records")}>
      <div class="card">
        <div class="row setting">
          <span class="grows note">{text(records.length ? "recordsNote" : "noRecords")}</span>
          <button
            type="button"
            aria-disabled={!records.length}
            onClick={() => act("guard.set", { clearRecords: true })}
          >
            {text("clear")}
          </button>
        </div>
        <ol class="records" aria-label={text("records")}>
          {shown.map((record, i) => (
            <li key={i} class="row setting">
              <div class="grows">
                <bdi>{siteName(record.site) || actionName(record.tool)}</bdi>
                <span class="note">
                  {reasonOf(record)} · {actionName(record.tool)} <bdi>{detailOf(record)}</bdi>
                </span>
              </div>
              <div class={`outcome ${record.outcome}`}>
                {textFor("answer", record.outcome) ?? record.outcome}
                <time class="note" dateTime={new Date(record.time).toISOString()}>
                  {when.format(record.time)}
                </time>
              </div>
            </li>
          ))}
        </ol>
        <footer>{showMore}</footer>
      </div>
    </Section>
  );
}
