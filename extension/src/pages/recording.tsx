// Recording an errand, and making a routine of it.

import { useEffect, useState } from "preact/hooks";
import type { Draft, DraftStep, Recording } from "../core.gen.ts";
import type { Why } from "../messages.ts";
import { actionName, described, text, textFor } from "../text.ts";
import { act, call, problem, readAgain } from "./calls.ts";
import { offerRoutine } from "./files.ts";
import { Confirming, Facts, Icon } from "./parts.tsx";
import { tabInFront } from "./picks.tsx";
import { Explanation } from "./problem.tsx";

export function RecordButton() {
  const [starting, setStarting] = useState(false);
  async function recordInFront(): Promise<void> {
    if (starting) return;
    setStarting(true);
    const { error } = await call("record.start", { tabId: await tabInFront() });
    problem.set(error?.code === "DENIED" ? error : error ? text("recordFailed") : "");
    await readAgain();
    setStarting(false);
  }
  return (
    <button type="button" class="tonal grows" aria-disabled={starting} onClick={recordInFront}>
      <Icon name={starting ? "running" : "record"} />
      {text("record")}
    </button>
  );
}

function Running({ recording: { steps, tabs, maxMinutes, maxSteps } }: { recording: Recording }) {
  return (
    <article class="card recording" aria-label={text("recording")}>
      <div class="row">
        <span class="dot recorded" />
        <div class="grows" role="status">
          <div class="strong">{text("recording")}</div>
          <div class="note">{text("stepCount", steps)}</div>
        </div>
        <button type="button" class="primary" onClick={() => act("record.stop")}>
          {text("stopRecording")}
        </button>
      </div>
      <p class="note padded">{text("recordingNote", maxMinutes, maxSteps)}</p>
      <footer>
        <button type="button" class="quiet" onClick={() => act("tab.show", { tabId: Math.min(...tabs) })}>
          {text("showTab")}
        </button>
      </footer>
    </article>
  );
}

function stepName({ tool, variant }: DraftStep): string {
  return (tool === "dialog" && textFor("dialog", variant ?? "")) || actionName(tool, variant);
}

/** A drag's detail is the element that it goes to. */
function detailOf({ asked, variant, detail }: DraftStep): string | undefined {
  if (asked) return textFor("asked", asked);
  return variant === "dragTo" ? described(detail) : detail;
}

interface StepProps {
  step: DraftStep;
  kept: boolean;
  onKept(kept: boolean): void;
  /** The name of the input for each value that has one. */
  names: Map<string, string>;
  onName(value: string, name: string): void;
}

function StepRow({ step, kept, onKept, names, onName }: StepProps) {
  if (step.gap) {
    return (
      <li class="step gap">
        <Icon name="failed" />
        <span>{textFor("gap", step.gap)}</span>
      </li>
    );
  }
  return (
    <li>
      <label class="step">
        <input type="checkbox" checked={kept} onChange={(event) => onKept(event.currentTarget.checked)} />
        <span class="grows">
          {stepName(step)}
          <Facts of={[described(step.element), detailOf(step)]} />
        </span>
      </label>
      {kept &&
        step.values.map((value) => (
          <label key={value} class="value line">
            <bdi class="clipped grows">{value}</bdi>
            <input
              aria-label={text("inputFor", value.slice(0, 60))}
              placeholder={text("inputName")}
              pattern="\s*(\p{L}[\p{L}\p{N}_\-]{0,59})?\s*"
              title={text("inputNameRule")}
              spellcheck={false}
              value={names.get(value) ?? ""}
              onInput={(event) => onName(value, event.currentTarget.value)}
            />
          </label>
        ))}
    </li>
  );
}

function Review({ recording }: { recording: Recording }) {
  const [steps, setSteps] = useState<DraftStep[]>();
  const [name, setName] = useState("");
  const [names, setNames] = useState(new Map<string, string>());
  const [without, setWithout] = useState<number[]>([]);
  const [refusal, setRefusal] = useState<Why>("");
  const [handed, setHanded] = useState(false);
  useEffect(() => void call<Draft>("record.draft").then(({ data }) => setSteps(data?.value?.steps)), []);
  if (!steps) return null;

  const title = name.trim() || text("untitledRoutine");
  const hasSteps = steps.some((step, at) => !step.gap && !without.includes(at));

  async function finish(method: string, form: HTMLFormElement | null): Promise<void> {
    if (!hasSteps || !form?.reportValidity()) return;
    const values = steps?.flatMap((step, at) => (without.includes(at) ? [] : step.values)) ?? [];
    const inputs = values.map((value) => ({ name: names.get(value)?.trim(), value })).filter((input) => input.name);
    const { data, error } = await call<string>(method, { name: title, inputs, without });
    setRefusal(error ?? "");
    setHanded(!error && method === "record.hand");
    if (data?.value) offerRoutine(title, data.value);
    await readAgain();
  }
  const choice = (method: string, label: string, style = "") => (
    <button
      type="button"
      class={style}
      aria-disabled={!hasSteps}
      onClick={(event) => finish(method, event.currentTarget.form)}
    >
      {label}
    </button>
  );

  return (
    <form class="card review" aria-label={text("yourRecording")} onSubmit={(event) => event.preventDefault()}>
      <div class="row">
        <div class="grows" role="status">
          <h3>{text("yourRecording")}</h3>
          <span class="note">{textFor("ending", recording.ending ?? "")}</span>
        </div>
        {steps.length === 0 ? (
          <button type="button" class="quiet" onClick={() => act("record.discard")}>
            {text("discard")}
          </button>
        ) : (
          <Confirming
            label={text("discard")}
            question={text("discardQuestion")}
            onConfirm={() => act("record.discard")}
          />
        )}
      </div>
      <div class="stack padded">
        <p class="note">{text(steps.length > 0 ? "reviewNote" : "nothingRecorded")}</p>
        <ol class="steps">
          {steps.map((step, at) => (
            <StepRow
              key={at}
              step={step}
              kept={!without.includes(at)}
              onKept={(kept) => setWithout(kept ? without.filter((other) => other !== at) : [...without, at])}
              names={names}
              onName={(value, given) => setNames(new Map(names).set(value, given))}
            />
          ))}
        </ol>
        <label class="stack">
          <span class="caption">{text("routineName")}</span>
          <input
            maxLength={80}
            placeholder={text("untitledRoutine")}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <p class="error" role="alert">
          <Explanation of={refusal} />
        </p>
        {handed && (
          <p class="note" role="status">
            {text("handedOver")}
          </p>
        )}
        <div class="choices">
          {choice("record.hand", text("giveToAgent"))}
          {choice("record.file", text("download"))}
          {choice("record.save", text("save"), "primary")}
        </div>
      </div>
    </form>
  );
}

export function Recorder({ recording }: { recording: Recording }) {
  if (recording.running) return <Running recording={recording} />;
  return recording.ending ? <Review recording={recording} /> : null;
}
