// The state of the link to the relay, and pairing.

import type { TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import type { Link } from "../messages.ts";
import { text } from "../text.ts";
import { call } from "./calls.ts";
import { Fold } from "./parts.tsx";

export function LinkState({ link, detail }: { link: Link; detail?: string }) {
  const note = link.remote && link.state === "waiting" ? "linkNoteRemote" : (`linkNote_${link.state}` as const);
  return (
    <>
      <span class={`dot ${link.state}`} />
      <div class="grows" role="status">
        <div class="strong">
          {text(link.remote && link.state === "connected" ? "linkRemote" : `link_${link.state}`)}
        </div>
        <div class="note">{(link.state === "connected" && detail) || text(note, link.port ?? "")}</div>
      </div>
    </>
  );
}

/** A relay that has moved to another port looks like one that has not started, so a code can be given then too. */
export function Pairing({ link: { state } }: { link: Link }) {
  if (state === "unpaired" || state === "refused") return <PairForm />;
  if (state !== "waiting") return null;
  return (
    <Fold class="repair" title={text("pairAgain")} note={text("pairAgainNote")}>
      <PairForm />
    </Fold>
  );
}

function PairForm() {
  const [refusal, setRefusal] = useState("");

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    setRefusal("");
    const { error } = await call("link.pair", { code: new FormData(form).get("code") });
    if (error) setRefusal(error.message);
    else form.reset();
  }

  return (
    <form class="stack padded" onSubmit={submit}>
      <p>{text("pairHow")}</p>
      <div class="commands">
        <span class="note">{text("pairInPi")}</span>
        <code class="command">/chrome pair</code>
        <span class="note">{text("pairInTerminal")}</span>
        <code class="command">pi-browser pair</code>
      </div>
      <label for="code" class="caption">
        {text("pairCode")}
      </label>
      <div class="line">
        {/* As a password field, it would be offered to the password manager. */}
        <input
          id="code"
          name="code"
          class="grows secret"
          required
          autocomplete="off"
          spellcheck={false}
          aria-invalid={!!refusal}
          aria-describedby="refusal"
        />
        <button type="submit" class="primary">
          {text("pair")}
        </button>
      </div>
      <p id="refusal" class="error" role="alert">
        {refusal}
      </p>
    </form>
  );
}
