// The pages that every tool is measured on.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

export interface Field {
  name: string;
  value: string;
  role: "textbox" | "combobox" | "checkbox";
}

const TEXTS = {
  "First name": "Ada",
  "Last name": "Lovelace",
  Email: "ada@example.test",
  Password: "engine-1843",
  Phone: "555 0100",
  Company: "Analytical Ltd",
  City: "London",
  Postcode: "N1 9GU",
};

export const FIELDS: Field[] = [
  ...Object.entries(TEXTS).map(([name, value]): Field => ({ name, value, role: "textbox" })),
  { name: "Country", value: "Norway", role: "combobox" },
  { name: "Accept terms", value: "true", role: "checkbox" },
];

function control({ name, role }: Field): string {
  if (role === "combobox") return `<select name="${name}"><option>Chile<option>Japan<option>Norway</select>`;
  if (role === "checkbox") return `<input name="${name}" type="checkbox" value="true">`;
  return `<input name="${name}" type="${{ Email: "email", Password: "password" }[name] ?? "text"}">`;
}

const html = (title: string, body: string): string =>
  `<!doctype html><meta charset="utf-8"><title>${title}</title><link rel="icon" href="data:,">
  <script>clicks = 0; addEventListener('click', (e) => e.target.matches('button') && (clicks++, clicked = e.target.textContent))</script>
  <h1>${title}</h1>${body}`;

/** A row has 8 elements. */
function table(rows: number): { button: string; html: string } {
  const row = (i: number) =>
    `<tr><td><a href="/order/${i + 1}">Order ${i + 1}</a><td>Customer ${(i * 7) % 311}<td>$${(i * 37) % 900}.50` +
    `<td>${["open", "paid", "sent"][i % 3]}<td><button>Edit ${i + 1}</button></tr>`;
  const body = Array.from({ length: rows }, (_, i) => row(i)).join("");
  return {
    button: `Edit ${rows}`,
    html: html("Orders", `<table><tr><th>Order<th>Customer<th>Total<th>State<th>Action</tr>${body}</table>`),
  };
}

/** Each has a button, which is the last thing on it. */
export const PAGES = {
  form: {
    button: "Sign up",
    html: html(
      "Join us",
      `<form onsubmit="event.preventDefault(); sent = [...new FormData(this).values()];
      document.querySelector('[role=status]').textContent = 'Welcome, ' + sent[0]">
      ${FIELDS.map((field) => `<p><label>${field.name} ${control(field)}</label>`).join("")}
      <p><button>Sign up</button></form><p role="status">Not sent</p>`,
    ),
  },
  "table-1k": table(125),
  "table-10k": table(1250),
  "table-100k": table(12500),
};

const frames = (count: number) => ({
  sign: `Frame ${count}`,
  html: html(
    "Frames",
    Array.from({ length: count }, (_, i) => `<iframe srcdoc="<button>Frame ${i + 1}</button>"></iframe>`).join(""),
  ),
});

const text = (megabytes: number) => ({
  sign: "some words some words",
  html: html(
    "Text",
    `<pre></pre><script>document.querySelector("pre").append("${"some words ".repeat(9)}\\n".repeat(${megabytes}e4))</script>`,
  ),
});

/** Pages in two sizes, to see that cost grows no faster than they do. */
export const GROWING: Record<string, { sign: string; html: string }> = {
  "frames-20": frames(20),
  "frames-200": frames(200),
  "text-1mb": text(1),
  "text-10mb": text(10),
};

export type PageName = keyof typeof PAGES;

/** Pages of Python 3.11's documentation, as Debian's python3.11-doc has it. */
export const DOCS = ["tutorial/controlflow.html", "library/functions.html", "library/stdtypes.html", "library/os.html"];

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

/** Serves the pages, and a folder if one is given, and returns the origin. */
export async function serve(folder?: string): Promise<string> {
  const server = http.createServer(async (request, response) => {
    const name = new URL(request.url ?? "", "http://127.0.0.1").pathname.slice(1);
    const body =
      (PAGES[name as PageName] ?? GROWING[name])?.html ??
      (folder && (await readFile(path.join(folder, name)).catch(() => "")));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[path.extname(name)] ?? "text/html" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
