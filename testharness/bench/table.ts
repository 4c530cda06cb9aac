// The figures of a run, by measurement and driver.

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Each run has the same figures, in the same order. */
export const medians = (runs: number[][]): number[] =>
  (runs[0] ?? []).map((_, i) => median(runs.flatMap((figures) => figures[i] ?? [])));

const shown = (figure: number): number => Number(figure.toPrecision(Math.max(3, String(Math.round(figure)).length)));

/** A measurement has one or more figures in each round, and none if it failed. */
function cell(rounds: number[][]): string {
  if (rounds.some((figures) => !figures.length)) return "FAILED";
  return medians(rounds).map(shown).join(" / ");
}

export class Table {
  #drivers: string[];
  #rows = new Map<string, Record<string, number[][]>>();

  constructor(drivers: string[]) {
    this.#drivers = drivers;
  }

  add(label: string, driver: string, figures: number[]): void {
    const row = this.#rows.get(label) ?? {};
    this.#rows.set(label, { ...row, [driver]: [...(row[driver] ?? []), figures] });
  }

  toMarkdown(): string {
    const lines = [
      ["", ...this.#drivers],
      ["---", ...this.#drivers.map(() => "---:")],
      ...[...this.#rows].map(([label, row]) => [label, ...this.#drivers.map((driver) => cell(row[driver] ?? []))]),
    ];
    return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  }
}
