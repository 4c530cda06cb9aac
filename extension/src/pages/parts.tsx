// The pieces that every page is made of.

import { type ComponentChildren, render } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { text } from "../text.ts";
import { ignoreRepeats } from "./clicks.ts";

export function show(title: string, page: ComponentChildren): void {
  document.documentElement.lang = text("language");
  document.title = title;
  ignoreRepeats();
  render(page, document.body);
}

// Strokes on a grid of 20.
const icons = {
  settings: "M3 6h7m4 0h3M3 14h3m4 0h7M12 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4M8 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  pause: "M7 5v10M13 5v10",
  play: "M7 4.5v11l8.5-5.5z",
  done: "M4.5 10.5l3.5 3.5 7.5-8",
  close: "M5 5l10 10M15 5L5 15",
  running: "M10 3.5a6.5 6.5 0 1 1-6.5 6.5",
  failed: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M10 6.5v4m0 3v.1",
  waiting: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M10 6v4.5l3 1.5",
  shield: "M10 2.5l6 2.2v4.8c0 3.8-2.5 6.7-6 8-3.5-1.3-6-4.2-6-8V4.7z",
  person: "M10 3.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M4 16.5c0-2.5 2.7-4 6-4s6 1.5 6 4z",
  managed: "M2.5 16.5v-13h8v4h7v9zM10.5 7.5v9M5.5 7h2M5.5 10h2M5.5 13h2M13.5 11h1M13.5 13.5h1",
  expand: "M6 8l4 4 4-4",
  tabs: "M4.5 4h11A1.5 1.5 0 0 1 17 5.5v9a1.5 1.5 0 0 1-1.5 1.5h-11A1.5 1.5 0 0 1 3 14.5v-9A1.5 1.5 0 0 1 4.5 4M10 4v3.5h7",
  show: "M8.5 4H4v12h12v-4.5M12 4h4v4M16 4l-7 7",
  point: "M7 16H4V4h12v3M9.5 9.5l8 3-3.5 1.5-1.5 3.5z",
  record: "M10 6a4 4 0 1 0 0 8 4 4 0 0 0 0-8",
  save: "M10 3.5v9M6.5 9.5l3.5 3.5 3.5-3.5M4.5 16.5h11",
};

type IconName = keyof typeof icons;

/** Without a label it is decoration. */
export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 20 20" role="img" aria-hidden={!label}>
      <title>{label}</title>
      <path d={icons[name]} />
    </svg>
  );
}

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick(): void }) {
  return (
    <button type="button" class="round" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

/** A button for what cannot be undone. It asks first, with the focus on Cancel. */
export function Confirming({ label, question, onConfirm }: { label: string; question: string; onConfirm(): void }) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  function answer(confirmed: boolean) {
    dialog.current?.close();
    if (confirmed) onConfirm();
  }
  return (
    <>
      <button type="button" class="quiet" onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} aria-labelledby={id}>
        <h3 id={id}>{question}</h3>
        <p>{text("cannotBeUndone")}</p>
        <div class="choices">
          <button type="button" onClick={() => answer(false)}>
            {text("cancel")}
          </button>
          <button type="button" class="primary" onClick={() => answer(true)}>
            {label}
          </button>
        </div>
      </dialog>
    </>
  );
}

/** The icon comes from the browser's own store, so showing it asks no site for anything. */
export function Favicon({ url }: { url: string }) {
  return <img class="favicon" alt="" src={`/_favicon/?${new URLSearchParams({ pageUrl: url, size: "32" })}`} />;
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

export function Fold(props: { title: string; note?: string; class?: string; children: ComponentChildren }) {
  return (
    <details class={props.class}>
      <summary>
        <span>
          {props.title}
          <span class="note">{props.note}</span>
        </span>
        <Icon name="expand" />
      </summary>
      {props.children}
    </details>
  );
}

/** Joins texts from outside, each kept from turning its neighbours around. None is cut short, since its end may be what tells it from another. */
export function Facts({ of }: { of: (string | false | undefined)[] }) {
  return (
    <span class="note">
      {of.filter(Boolean).map((fact, i) => (
        <>
          {i > 0 && " · "}
          <bdi>{fact}</bdi>
        </>
      ))}
    </span>
  );
}

/** Shows the first few of a list. Returns those to show, and the button for the rest if there are more. */
export function useFew<T>(items: T[], few: number): [T[], ComponentChildren] {
  const [all, setAll] = useState(false);
  const button = items.length > few && (
    <button type="button" class="quiet" aria-expanded={all} onClick={() => setAll(!all)}>
      {text(all ? "showFewer" : "showMore")}
    </button>
  );
  return [all ? items : items.slice(0, few), button];
}
