// Runs any tool against the core, with no relay.

import type { TargetedSubmitEvent } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Reply } from "../messages.ts";
import { errorName, progressOf, text } from "../text.ts";
import { call, callThroughApprovals } from "./calls.ts";
import { attach } from "./files.ts";
import { Fold, Icon } from "./parts.tsx";

interface Schema {
  type: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
}

interface Tool {
  name: string;
  description: string;
  parameters: Schema;
}

const FIRST_TOOL = "browser_tabs";

const blanks: Record<string, unknown> = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {} };

/** The required arguments, ready to be filled in. */
function skeleton({ properties = {}, required = [] }: Schema): string {
  const blank = (schema?: Schema) => schema?.enum?.[0] ?? blanks[schema?.type ?? ""];
  return JSON.stringify(Object.fromEntries(required.map((name) => [name, blank(properties[name])])), null, 2);
}

function Parameters({ of: { properties = {}, required = [] } }: { of: Schema }) {
  return (
    <dl class="parameters note" lang="en">
      {Object.entries(properties).map(([name, { type, description, enum: values }]) => (
        <div key={name}>
          <dt>
            <code>{required.includes(name) ? name : `${name}?`}</code>
          </dt>{" "}
          <dd>{[values?.join(" | ") ?? type, description].filter(Boolean).join(". ")}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The first line of a held call's reply asks for the approval. The rest tells what had been done by then. */
function joined(held: Reply, next: Reply): Reply {
  const lines = held.text.split("\n").filter((line) => !line.startsWith("CONFIRMATION_REQUIRED: "));
  const written = [...(held.written ?? []), ...(next.written ?? [])];
  return { ...next, text: [...lines, next.text].join("\n"), image: next.image ?? held.image, written };
}

function Result({ reply }: { reply: Reply }) {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard */}
      <pre class={reply.ok ? "reply" : "reply error"} lang="en" tabIndex={0}>
        {reply.text || text("outcome_done")}
      </pre>
      {reply.image && <img class="picture" alt={text("picture")} src={reply.image} />}
      {reply.written?.map(({ name, url }) => (
        <a key={name} class="line" href={url} download={name}>
          <Icon name="save" />
          <span class="clipped">{text("saveFile", name)}</span>
        </a>
      ))}
    </>
  );
}

export function ToolBox() {
  const [tools, setTools] = useState<Tool[]>([]);
  const [name, setName] = useState(FIRST_TOOL);
  // What was typed for one tool is still there after a look at another.
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [malformed, setMalformed] = useState("");
  const [running, setRunning] = useState<AbortController>();
  const [progress, setProgress] = useState("");
  const [reply, setReply] = useState<Reply>();
  const [picked, setPicked] = useState<File[]>([]);
  const files = useMemo(() => picked.map(attach), [picked]);
  useEffect(() => void call<Tool[]>("panel.tools").then(({ data }) => setTools(data?.value ?? [])), []);

  const tool = tools.find((each) => each.name === name);
  if (!tool) return null;
  const written = typed[name] ?? skeleton(tool.parameters);
  const takesFiles = ["files", "image", "path"].some((argument) => tool.parameters.properties?.[argument]);

  async function run(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (running) return;
    let args: unknown;
    try {
      args = JSON.parse(written.trim() || "{}");
    } catch (error) {
      return setMalformed(text("notJson", (error as Error).message));
    }
    const controller = new AbortController();
    setMalformed("");
    setProgress(text("outcome_running"));
    setReply(undefined);
    setRunning(controller);
    const onProgress = (said: string) => setProgress(progressOf(said));
    const parts = await callThroughApprovals(name, args, { files, signal: controller.signal, onProgress });
    const answer = parts.reduce(joined);
    setReply(answer);
    setProgress(answer.error ? errorName(answer.error.code) : text("outcome_done"));
    setRunning(undefined);
  }

  return (
    <Fold class="card toolbox" title={text("runTool")}>
      <form class="stack padded" onSubmit={run}>
        <select aria-label={text("tool")} value={name} onChange={(event) => setName(event.currentTarget.value)}>
          {tools.map((each) => (
            <option key={each.name}>{each.name}</option>
          ))}
        </select>
        <p class="note" lang="en">
          {tool.description}
        </p>
        <label class="caption" for="arguments">
          {text("arguments")}
        </label>
        <textarea
          id="arguments"
          spellcheck={false}
          value={written}
          aria-invalid={!!malformed}
          aria-describedby="malformed"
          onInput={(event) => setTyped({ ...typed, [name]: event.currentTarget.value })}
          onKeyDown={(event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
          }}
        />
        <p id="malformed" class="error" role="alert">
          {malformed}
        </p>
        <Parameters of={tool.parameters} />
        <label class="stack" hidden={!takesFiles}>
          <span class="note">{text("attachHow")}</span>
          <input type="file" multiple onChange={(event) => setPicked([...(event.currentTarget.files ?? [])])} />
        </label>
        <div class="line">
          <span class="note grows clipped" role="status">
            {progress}
          </span>
          {running && (
            <button type="button" onClick={() => running.abort()}>
              {text("stop")}
            </button>
          )}
          <button type="submit" class="primary" aria-disabled={!!running}>
            {text("run")}
          </button>
        </div>
        {reply && <Result reply={reply} />}
      </form>
    </Fold>
  );
}
