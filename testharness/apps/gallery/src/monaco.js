// All of the editor and one language, without the language servers, which are slow to bundle.
import { editor } from "monaco-editor/editor.js";
import "monaco-editor/features/register.all.js";
import "monaco-editor/languages/definitions/javascript/register.js";
import EditorWorker from "monaco-editor/editor/editor.worker.js?worker";
import { priceScript } from "./data.js";

window.MonacoEnvironment = { getWorker: () => new EditorWorker() };

const create = (id, options) =>
  editor.create(document.getElementById(id), { value: priceScript, language: "javascript", ...options });

// Monaco has two ways to take input.
window.editors = {
  editContext: create("edit-context", { editContext: true, ariaLabel: "Code with EditContext" }),
  textArea: create("text-area", { editContext: false, ariaLabel: "Code with a text area" }),
};
