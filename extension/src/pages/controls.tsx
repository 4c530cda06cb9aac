// The rows of the options page. Each shows the core's value, and goes back to it if a change is refused.

import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { text } from "../text.ts";
import { Icon } from "./parts.tsx";

interface Labelled {
  label: string;
  note?: string;
  /** The organisation has set it. */
  locked?: boolean;
}

export const Locked = () => <Icon name="managed" label={text("managed")} />;

function Row({ id, label, note, locked, children }: Labelled & { id: string; children: ComponentChildren }) {
  return (
    <div class="row setting">
      <label class="grows" for={id}>
        <span id={`${id}-label`}>{label}</span>
        <span id={`${id}-note`} class="note">
          {note}
          {locked && <span class="unseen"> {text("managed")}</span>}
        </span>
      </label>
      {locked && <Locked />}
      {children}
    </div>
  );
}

const within = (id: string) => ({ id, "aria-labelledby": `${id}-label`, "aria-describedby": `${id}-note` });

export function Switch({ on, onChange, ...row }: Labelled & { on: boolean; onChange(on: boolean): void }) {
  const id = useId();
  return (
    <Row id={id} {...row}>
      <button
        type="button"
        role="switch"
        aria-checked={on}
        aria-disabled={row.locked}
        onClick={() => row.locked || onChange(!on)}
        {...within(id)}
      />
    </Row>
  );
}

interface TextProps extends Labelled {
  value: string;
  maxLength: number;
  onChange(value: string): Promise<unknown>;
}

/** Saves on Enter or on leaving. Until then, nothing that the core says replaces what is being typed. */
export function TextSetting({ value, maxLength, onChange, ...row }: TextProps) {
  const id = useId();
  const [draft, setDraft] = useState<string>();
  return (
    <Row id={id} {...row}>
      <input
        value={draft ?? value}
        maxLength={maxLength}
        spellcheck={false}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={async ({ currentTarget: { value: typed } }) => {
          await onChange(typed);
          setDraft((latest) => (latest === typed ? undefined : latest));
        }}
        {...within(id)}
      />
    </Row>
  );
}
