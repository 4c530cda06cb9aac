// Replies are written for the model. This leaves out, or turns round, what only it can act on.

/** Advice that the user can follow too, in their own terms. */
const REWORDED: [RegExp, string][] = [
  [/^browser_(\w+)(: .*| is available\.)$/, "Tool: $1"],
  [/ Use the ref of one, or narrow the locator:$/, ""],
  [/; reload it if it depends on that/, ""],
  [/(call|with) browser_status \{"browser": ID\}/g, "$1 /chrome profile ID"],
  [/call \/chrome/g, "run /chrome"],
  [/^\[Tell the user: (.*)\]$/, "$1"],
  [/Tell the user: /g, ""],
  [/Ask the user to open/g, "Open"],
  [/The user must/g, "You must"],
  [/the user must/g, "you must"],
  [/The user has/g, "You have"],
  [/The user (closed|picked|cancelled)/g, "You $1"],
  [/Only they can/g, "Only you can"],
];

// A tool's name, an argument, or how to deal with the user.
const ADVICE =
  /\bbrowser_[a-z]|"\w+": |\b(tell|ask) (the user|them)\b|\bend your turn|\bcall again|\bdo not work around|\bbefore you (retry|click)/i;
const QUOTED = /"(?:[^"\\]|\\.)*"(?!:)|\b[a-z]+:\/\/\S+/g;
// Up to a full stop or a semicolon that is outside quotes.
const CLAUSE = /(?:"(?:[^"\\]|\\.)*"|[^.;]|[.;](?! |$))+[.;]? ?/g;
// Our own lines begin as sentences or notes do. A snapshot's begin with a role, a mark or an indent.
const OURS = /^(\[|[A-Z]|browser_)/;

function withoutAdvice(line: string): string | undefined {
  const reworded = REWORDED.reduce((text, [from, to]) => text.replace(from, to), line);
  const isAdvice = (clause: string) => ADVICE.test(clause.replace(QUOTED, ""));
  if (!isAdvice(reworded)) return reworded;
  const note = /^\[(.*)\]$/.exec(reworded)?.[1];
  const clauses = (note ?? reworded).match(CLAUSE) ?? [];
  const kept = clauses.filter((clause) => !isAdvice(clause));
  const text = kept
    .join("")
    .trim()
    .replace(/;$/, note ? "" : ".");
  if (!text) return undefined;
  return note ? `[${text}]` : text;
}

/** A reply's lines without the advice, each with whether it is ours or the page's. */
export function linesForUser(text: string): { line: string; ours: boolean }[] {
  let fence: string | undefined;
  return text.split("\n").flatMap((raw) => {
    const ours = !fence && OURS.test(raw);
    fence = raw === fence ? undefined : (fence ?? /^<page-\d+>$/.exec(raw)?.[0].replace("<", "</"));
    const line = ours ? withoutAdvice(raw) : raw;
    return line === undefined ? [] : { line, ours };
  });
}

export const forUser = (text: string): string =>
  linesForUser(text)
    .map(({ line }) => line)
    .join("\n");
