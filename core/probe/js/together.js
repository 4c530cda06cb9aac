// Several calls in one round trip, which costs more than most of them do.

/**
 * Calls functions of the probe in order. One that throws does not stop the rest.
 * @this {Record<string, (...args: unknown[]) => unknown>}
 * @param {[name: string, args: unknown[]][]} calls
 */
export async function inTurn(calls) {
  const answers = [];
  for (const [name, args] of calls) {
    try {
      answers.push({ value: await this[name]?.(...args) });
    } catch (error) {
      answers.push({ thrown: String(error) });
    }
  }
  return answers;
}
