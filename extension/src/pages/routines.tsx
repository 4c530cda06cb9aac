// The saved routines, and their runs. They need no relay.

import type { TargetedSubmitEvent } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Recording, RoutineInput, SavedRoutine } from "../core.gen.ts";
import { progressOf, text } from "../text.ts";
import { act, call, problem, useRead } from "./calls.ts";
import { attach, offerRoutine } from "./files.ts";
import { Confirming, Fold, Icon, Section } from "./parts.tsx";
import { Explanation } from "./problem.tsx";
import { RecordButton, Recorder } from "./recording.tsx";
import { newRun, Outcome, type Run, runFrom } from "./run.tsx";

const STORAGE_KEY = "routines";

/** The list can be large, so it is read only when it has changed. */
function useSavedRoutines(): SavedRoutine[] {
  const [routines, setRoutines] = useState<SavedRoutine[]>([]);
  useEffect(() => {
    async function read(): Promise<void> {
      const { data, error } = await call<SavedRoutine[]>("routines.list");
      if (error?.code === "OUTCOME_UNKNOWN") return void setTimeout(read, 1000); // the worker is starting anew
      if (error) problem.set(error);
      setRoutines(data?.value ?? []);
    }
    const onChanged = (changes: object) => STORAGE_KEY in changes && read();
    chrome.storage.local.onChanged.addListener(onChanged);
    read();
    return () => chrome.storage.local.onChanged.removeListener(onChanged);
  }, []);
  return routines;
}

/** With autocomplete off, the browser keeps nothing of what is entered. */
function InputField({ input: { name, kind, example } }: { input: RoutineInput }) {
  const id = useId();
  const shared = { id, name, required: true, autocomplete: "off", spellcheck: false, placeholder: example };
  return (
    <>
      <label class="caption" for={id}>
        {name}
      </label>
      {kind === "file" && <input type="file" {...shared} />}
      {kind === "secret" && <input type="password" {...shared} />}
      {!kind && (example?.includes("\n") ? <textarea {...shared} /> : <input {...shared} />)}
    </>
  );
}

/** A call knows a file by its name alone. */
const hasTwins = (files: File[]) =>
  files.some((a) => files.some((b) => a.name === b.name && (a.size !== b.size || a.lastModified !== b.lastModified)));

/** Runs share the panel's session. So they take turns, and only the latest can go on from where it stopped. */
interface Turn {
  name: string;
  running: boolean;
}

function RoutineCard({ routine, turn, setTurn }: { routine: SavedRoutine; turn?: Turn; setTurn(turn: Turn): void }) {
  const { name, steps, inputs, fault } = routine;
  const formRef = useRef<HTMLFormElement>(null);
  const [running, setRunning] = useState<AbortController>();
  const [progress, setProgress] = useState("");
  const [run, setRun] = useState<Run>();
  const busy = !!turn?.running;

  /** A run that goes on takes the fields as they are now, and its earlier value for one that is empty. */
  async function start(from: number, earlier = newRun({})) {
    const form = formRef.current;
    if (busy || fault || !form) return;
    const given = [...new FormData(form)];
    const chosen = given.flatMap(([, value]) => (value instanceof File ? value : []));
    if (hasTwins(chosen)) return problem.set(text("twinFiles"));
    const entered = given.map(([key, value]) => [key, value instanceof File ? value.name : value]);
    const filled = entered.filter(([, value]) => value);
    const values = { ...Object.fromEntries(entered), ...earlier.inputs, ...Object.fromEntries(filled) };
    for (const secret of Element.prototype.querySelectorAll.call(form, "[type=password]")) {
      (secret as HTMLInputElement).value = "";
    }
    const [controller, files] = [new AbortController(), chosen.map(attach)];
    setTurn({ name, running: true });
    setRunning(controller);
    setRun(undefined);
    setProgress(text("outcome_running"));
    const onProgress = (said: string) => setProgress(progressOf(said));
    setRun(await runFrom(name, from, { ...earlier, inputs: values }, { files, signal: controller.signal, onProgress }));
    for (const { url } of files) URL.revokeObjectURL(url);
    setRunning(undefined);
    setTurn({ name, running: false });
  }

  function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    start(1);
  }

  async function download() {
    const { data, error } = await call<string>("routines.file", { name });
    problem.set(error ?? "");
    if (data?.value) offerRoutine(name, data.value);
  }

  return (
    <Fold class="card routine" title={name} note={fault ? text("routineUnusable") : text("stepCount", steps)}>
      <form ref={formRef} class="stack padded" onSubmit={submit}>
        {fault && (
          <p class="error">
            <Explanation of={{ code: "INVALID_ARGUMENT", message: fault }} />
          </p>
        )}
        {inputs.map((input) => (
          <InputField key={input.name} input={input} />
        ))}
        {running ? (
          <div class="line">
            <Icon name="running" />
            <span class="grows" role="status">
              {progress}
            </span>
            <button type="button" onClick={() => running.abort()}>
              {text("stop")}
            </button>
          </div>
        ) : (
          <div class="line">
            <Confirming
              label={text("delete")}
              question={text("deleteQuestion", name)}
              onConfirm={() => act("routines.delete", { name })}
            />
            <button type="button" class="quiet" onClick={download}>
              {text("download")}
            </button>
            <span class="grows" />
            <button type="submit" class="primary" aria-disabled={busy || !!fault}>
              {text("run")}
            </button>
          </div>
        )}
        {run && (
          <Outcome run={run} steps={steps} resumable={turn?.name === name} onResume={(from) => start(from, run)} />
        )}
      </form>
    </Fold>
  );
}

async function importFrom(chooser: HTMLInputElement): Promise<void> {
  const refusals = [];
  for (const file of [...(chooser.files ?? [])].map(attach)) {
    const { error } = await call("routines.import", { name: file.name }, { files: [file] });
    if (error) refusals.push(`${file.name}: ${error.message}`);
    URL.revokeObjectURL(file.url);
  }
  chooser.value = ""; // or choosing the same file again would be no change
  problem.set(refusals.length > 0 ? { code: "INVALID_ARGUMENT", message: refusals.join(" ") } : "");
}

export function Routines() {
  const recording = useRead<Recording>("record.state");
  const routines = useSavedRoutines();
  const [turn, setTurn] = useState<Turn>();
  const chooser = useRef<HTMLInputElement>(null);
  if (!recording) return null;
  return (
    <Section title={text("routines")}>
      <Recorder recording={recording} />
      {!recording.running && !recording.ending && (
        <div class="card row">
          <RecordButton />
          <button type="button" class="quiet" onClick={() => chooser.current?.click()}>
            {text("import")}
          </button>
          <input
            ref={chooser}
            type="file"
            accept=".json,application/json"
            multiple
            hidden
            onChange={(event) => importFrom(event.currentTarget)}
          />
        </div>
      )}
      {routines.map((routine) => (
        <RoutineCard key={routine.name} routine={routine} turn={turn} setTurn={setTurn} />
      ))}
    </Section>
  );
}
