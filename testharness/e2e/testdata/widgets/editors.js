import "prosemirror-view/style/prosemirror.css";
import "quill/dist/quill.snow.css";
import { basicSetup, EditorView as CodeMirror } from "codemirror";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import Quill from "quill";

const place = () => document.body.appendChild(document.createElement("div"));

const doc = schema.node(
  "doc",
  null,
  ["Old", "draft"].map((text) => schema.node("paragraph", null, schema.text(text))),
);
const prose = new EditorView(place(), {
  state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }),
  attributes: { "aria-label": "Prose" },
});

const quill = new Quill(place(), { theme: "snow", placeholder: "Write here" });
quill.root.ariaLabel = "Quill";
quill.setText("Old draft");

// Longer than CodeMirror draws at once.
const code = new CodeMirror({
  parent: place(),
  doc: "old line\n".repeat(2000),
  extensions: [
    basicSetup,
    CodeMirror.contentAttributes.of({ "aria-label": "Code" }),
    CodeMirror.theme({ "&": { height: "150px" } }),
  ],
});

// Each editor's own model, not its markup.
window.contentOf = (name) =>
  ({
    Prose: prose.state.doc.textBetween(0, prose.state.doc.content.size, "\n", "\n"),
    Quill: quill.getText().replace(/\n$/, ""),
    Code: code.state.doc.toString(),
  })[name];
