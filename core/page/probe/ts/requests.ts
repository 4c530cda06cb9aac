// How the core's calls are run: several in one round trip, which costs more than most of them do, and none twice.

// More than are ever under way at once.
const REMEMBERED_CALLS = 16;

const answerByKey = new Map<string, unknown>();

/** Runs a call, unless it has been run: the core asks again if the debugger was lost before the answer came. */
export function once(key: string, run: () => unknown) {
  if (answerByKey.has(key)) return answerByKey.get(key);
  const answer = run();
  // Only reads give text, which can be large, and they may be repeated.
  if (typeof answer !== "string") answerByKey.set(key, answer);
  const [oldest = ""] = answerByKey.keys();
  if (answerByKey.size > REMEMBERED_CALLS) answerByKey.delete(oldest);
  return answer;
}

type Exports = Record<string, (...args: unknown[]) => unknown>;

/** Calls functions of the probe in order, up to a condition that does not hold. Any other that throws does not stop the rest. */
export async function runInOrder(this: Exports, calls: [name: string, args: unknown[], isCondition: boolean][]) {
  const answers = [];
  for (const [name, args, isCondition] of calls) {
    const answer: { value?: unknown; thrown?: string } = {};
    try {
      answer.value = await this[name]?.(...args);
    } catch (error) {
      answer.thrown = String(error);
    }
    if (isCondition && !answer.value) break;
    answers.push(answer);
  }
  return answers;
}
