import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";
import { priceScript } from "./data.js";

window.editor = new EditorView({
  parent: document.getElementById("app"),
  doc: priceScript,
  extensions: [
    basicSetup,
    javascript(),
    EditorView.theme({ "&": { height: "400px" } }),
    EditorView.contentAttributes.of({ "aria-label": "Code" }),
  ],
});
