import { useState } from "preact/hooks";
import type { Why } from "../messages.ts";
import { errorName, isEnglish, text } from "../text.ts";
import { problem } from "./calls.ts";
import { IconButton } from "./parts.tsx";

/** In another language than the core's, an error is named by its kind, and its message is a click away. */
export function Explanation({ of }: { of: Why }) {
  const [opened, setOpened] = useState<string>();
  if (typeof of === "string") return <>{of}</>;
  if (isEnglish()) return <>{of.message}</>;
  return (
    <>
      {errorName(of.code)}{" "}
      {opened === of.message ? (
        <span lang="en">{of.message}</span>
      ) : (
        <button type="button" class="link" onClick={() => setOpened(of.message)}>
          {text("showDetails")}
        </button>
      )}
    </>
  );
}

/** Says why a request failed, until it is dismissed or another succeeds. */
export function Problem() {
  const why = problem.use();
  return (
    <div role="alert">
      {why && (
        <div class="toast">
          <span class="grows">
            {text("failed")} <Explanation of={why} />
          </span>
          <IconButton icon="close" label={text("dismiss")} onClick={() => problem.set("")} />
        </div>
      )}
    </div>
  );
}
