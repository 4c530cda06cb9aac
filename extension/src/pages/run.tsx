// A run of a routine: taking its steps, showing what came of it, and going on from where it stopped.

import type { RoutineResult } from "../core.gen.ts";
import type { Reply } from "../messages.ts";
import { text } from "../text.ts";
import { act, call, callThroughApprovals, type Options } from "./calls.ts";
import { Confirming, Icon } from "./parts.tsx";
import { Explanation } from "./problem.tsx";

/** What a run has come to, over all its calls. */
export interface Run extends Pick<Reply, "error"> {
  /** They may hold secrets, so they are kept only while it can go on. */
  inputs: object;
  tabId?: number;
  stoppedAt?: number;
  inDoubt?: boolean;
  reads: NonNullable<RoutineResult["reads"]>;
  written: NonNullable<Reply["written"]>;
}

export const newRun = (inputs: object): Run => ({ inputs, reads: [], written: [] });

/** A reply without a result is to a call that took no step, so the run is where it was, unless the call was lost. */
function advanced(run: Run, { data, error, tab, written = [] }: Reply): Run {
  const result = data as Partial<RoutineResult> | undefined;
  const { stoppedAt, inDoubt } = result?.steps || error?.code === "OUTCOME_UNKNOWN" ? (result ?? {}) : run;
  return {
    error,
    stoppedAt,
    inDoubt,
    inputs: stoppedAt ? run.inputs : {},
    tabId: tab?.tabId ?? run.tabId,
    reads: [...run.reads, ...(result?.reads ?? [])],
    written: [...run.written, ...written],
  };
}

/** Takes a routine's steps from one of them on. */
export async function runFrom(name: string, from: number, run: Run, options: Options): Promise<Run> {
  const file = await call<string>("routines.file", { name });
  if (!file.data?.value) return { ...run, error: file.error };
  if (from > 1) {
    // Another tab may have become the current one since, and the user may have gone to another page in this one.
    const error = (await callThroughApprovals("browser_select_tab", { tabId: run.tabId }, options)).at(-1)?.error;
    if (error) return { ...run, error };
  }
  const args = { action: "run", routine: JSON.parse(file.data.value), inputs: run.inputs, from };
  return (await callThroughApprovals("browser_routine", args, options)).reduce(advanced, run);
}

interface OutcomeProps {
  run: Run;
  steps: number;
  onResume(from: number): void;
}

/** A step that may have taken effect is repeated only after a question. */
function Resume({ run: { stoppedAt, inDoubt, tabId }, steps, onResume }: OutcomeProps) {
  if (!stoppedAt || !tabId) return null;
  const [again, isLast] = [text("runAgainFrom", stoppedAt), stoppedAt === steps];
  return (
    <>
      <p class="note">{text(inDoubt ? "runInDoubt" : isLast ? "runMendLast" : "runMend")}</p>
      <div class="choices">
        {inDoubt && (
          <Confirming label={again} question={text("repeatQuestion")} onConfirm={() => onResume(stoppedAt)} />
        )}
        {!isLast && (
          <button type="button" class={inDoubt ? "tonal" : "quiet"} onClick={() => onResume(stoppedAt + 1)}>
            {text("runOnFrom", stoppedAt + 1)}
          </button>
        )}
        {!inDoubt && (
          <button type="button" class="tonal" onClick={() => onResume(stoppedAt)}>
            {again}
          </button>
        )}
      </div>
    </>
  );
}

export function Outcome({ resumable, ...props }: OutcomeProps & { resumable: boolean }) {
  const { error, stoppedAt, tabId, reads, written } = props.run;
  const summary = !error ? text("runDone") : stoppedAt ? text("runStopped", stoppedAt, props.steps) : text("runFailed");
  return (
    <>
      <div class="line">
        <Icon name={error ? "failed" : "done"} />
        <span class="grows strong" role="status">
          {summary}
        </span>
        {!!tabId && (
          <button type="button" class="quiet" onClick={() => act("tab.show", { tabId })}>
            {text("showTab")}
          </button>
        )}
      </div>
      {error && (
        <p class="reply error">
          <Explanation of={error} />
        </p>
      )}
      {resumable && <Resume {...props} />}
      {reads.map((read) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard
        <pre key={read.step} class="reply" tabIndex={0}>
          {read.text}
        </pre>
      ))}
      {written.map(({ name, url }) => (
        <a key={name} class="line" href={url} download={name}>
          <Icon name="save" />
          <span class="clipped">{text("saveFile", name)}</span>
        </a>
      ))}
    </>
  );
}
