import CodeMirror from "codemirror5";
import "codemirror5/addon/edit/closebrackets.js";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/javascript/javascript.js";
import { priceScript } from "./data.js";

window.editor = CodeMirror(document.getElementById("app"), {
  value: priceScript,
  mode: "javascript",
  lineNumbers: true,
  autoCloseBrackets: true,
  screenReaderLabel: "Code",
});
