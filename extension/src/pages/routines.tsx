// The saved routines, and their runs. They need no relay.

import type { TargetedSubmitEvent } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { Recording, RoutineInput, RoutineResult, SavedRoutine } from "../core.gen.ts";
import type { Attachment, Reply } from "../messages.ts";
import { text } from "../text.ts";
import { act, call, problem, useRead } from "./calls.ts";
import { attach, offerRoutine } from "./files.ts";
import { Confirming, Fold, Icon, Section } from "./parts.tsx";
import { RecordButton, Recorder } from "./recording.tsx";

const STORAGE_KEY = "routines";

/** The list can be large, so it is read only when it has changed. */
function useSavedRoutines(): SavedRoutine[] {
  const [routines, setRoutines] = useState<SavedRoutine[]>([]);
  useEffect(() => {
    async function read(): Promise<void> {
      const { data, error } = await call<SavedRoutine[]>("routines.list");
      if (error?.code === "OUTCOME_UNKNOWN") return void setTimeout(read, 1000); // the worker is starting anew
      if (error) problem.set(error.message);
      setRoutines(data?.value ?? []);
    }
    const onChanged = (changes: object) => STORAGE_KEY in changes && read();
    chrome.storage.local.onChanged.addListener(onChanged);
    read();
    return () => chrome.storage.local.onChanged.removeListener(onChanged);
  }, []);
  return routines;
}

interface RunOptions {
  files: Attachment[];
  signal: AbortSignal;
  onProgress(progress: string): void;
}

/** Runs a routine, and goes on after each approval. It gathers what the parts have read. */
async function runToEnd(name: string, inputs: object, options: RunOptions): Promise<Reply> {
  const file = await call<string>("routines.file", { name });
  if (!file.data?.value || options.signal.aborted) return file;
  let reply = await call("browser_routine", { action: "run", routine: JSON.parse(file.data.value), inputs }, options);
  const reads = [];
  while (reply.error?.id && !options.signal.aborted) {
    const { id } = reply.error;
    reads.push(...(resultOf(reply)?.reads ?? []));
    const stoppedAt = resultOf(reply)?.stoppedAt;
    reply = await call("browser_confirm", { id, timeoutMs: 600_000 }, options);
    if (!reply.ok && !resultOf(reply)) reply = { ...reply, data: { stoppedAt } as Reply["data"] };
    // Nothing waits for the answer any more, so the user should not be left with the question.
    if (options.signal.aborted) await call("browser_confirm", { id, action: "deny" });
  }
  if (reply.error?.id) await call("browser_confirm", { id: reply.error.id, action: "deny" });
  const result = { ...resultOf(reply), reads: [...reads, ...(resultOf(reply)?.reads ?? [])] };
  return { ...reply, data: result as Reply["data"] };
}

const resultOf = (reply: Reply) => reply.data as Partial<RoutineResult> | undefined;

/** The core words its progress in English. */
function progressOf(said: string): string {
  const [, step, steps] = /^Step (\d+) of (\d+)/.exec(said) ?? [];
  if (step && steps) return text("runningStep", step, steps);
  return said.startsWith("Waiting for your answer") ? text("runWaits") : said;
}

function Outcome({ reply, steps }: { reply: Reply; steps: number }) {
  const { stoppedAt, reads = [] } = resultOf(reply) ?? {};
  const summary = reply.ok ? text("runDone") : stoppedAt ? text("runStopped", stoppedAt, steps) : text("runFailed");
  const tabId = reply.tab?.tabId;
  return (
    <>
      <div class="line">
        <Icon name={reply.ok ? "done" : "failed"} />
        <span class="grows strong" role="status">
          {summary}
        </span>
        {!!tabId && (
          <button type="button" class="quiet" onClick={() => act("tab.show", { tabId })}>
            {text("showTab")}
          </button>
        )}
      </div>
      {reply.error && (
        <p class="reply error" lang="en">
          {reply.error.message}
        </p>
      )}
      {reads.map((read) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard
        <pre key={read.step} class="reply" tabIndex={0}>
          {read.text}
        </pre>
      ))}
      {reply.written?.map(({ name, url }) => (
        <a key={name} class="line" href={url} download={name}>
          <Icon name="save" />
          <span class="clipped">{text("saveFile", name)}</span>
        </a>
      ))}
    </>
  );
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

function RoutineCard({ routine, busy, setBusy }: { routine: SavedRoutine; busy: boolean; setBusy(is: boolean): void }) {
  const { name, steps, inputs, fault } = routine;
  const [running, setRunning] = useState<AbortController>();
  const [progress, setProgress] = useState("");
  const [reply, setReply] = useState<Reply>();

  async function run(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (busy || fault) return;
    const form = event.currentTarget;
    const given = [...new FormData(form)];
    const chosen = given.flatMap(([, value]) => (value instanceof File ? value : []));
    if (hasTwins(chosen)) return problem.set(text("twinFiles"));
    const values = Object.fromEntries(given.map(([key, value]) => [key, value instanceof File ? value.name : value]));
    for (const secret of Element.prototype.querySelectorAll.call(form, "[type=password]")) {
      (secret as HTMLInputElement).value = "";
    }
    const [controller, files] = [new AbortController(), chosen.map(attach)];
    setBusy(true);
    setRunning(controller);
    setReply(undefined);
    setProgress(text("outcome_running"));
    const onProgress = (said: string) => setProgress(progressOf(said));
    setReply(await runToEnd(name, values, { files, signal: controller.signal, onProgress }));
    for (const { url } of files) URL.revokeObjectURL(url);
    setRunning(undefined);
    setBusy(false);
  }

  async function download() {
    const { data, error } = await call<string>("routines.file", { name });
    problem.set(error?.message ?? "");
    if (data?.value) offerRoutine(name, data.value);
  }

  return (
    <Fold class="card routine" title={name} note={fault ? text("routineUnusable") : text("stepCount", steps)}>
      <form class="stack padded" onSubmit={run}>
        {fault && <p class="error">{fault}</p>}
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
        {reply && <Outcome reply={reply} steps={steps} />}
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
  problem.set(refusals.join(" "));
}

export function Routines() {
  const recording = useRead<Recording>("record.state");
  const routines = useSavedRoutines();
  // Runs share the panel's session, and so take turns.
  const [busy, setBusy] = useState(false);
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
        <RoutineCard key={routine.name} routine={routine} busy={busy} setBusy={setBusy} />
      ))}
    </Section>
  );
}
