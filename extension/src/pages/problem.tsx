import { text } from "../text.ts";
import { problem } from "./calls.ts";
import { IconButton } from "./parts.tsx";

/** Says why a request failed, until it is dismissed or another succeeds. */
export function Problem() {
  const why = problem.use();
  return (
    <div role="alert">
      {why && (
        <div class="toast">
          <span class="grows">{text("failed", why)}</span>
          <IconButton icon="close" label={text("dismiss")} onClick={() => problem.set("")} />
        </div>
      )}
    </div>
  );
}
