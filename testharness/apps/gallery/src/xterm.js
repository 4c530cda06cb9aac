import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { makeOrders } from "./data.js";

const terminal = new Terminal({ rows: 24, cols: 90, convertEol: true });
terminal.open(document.getElementById("app"));
window.terminal = terminal;
// The lines that were entered.
window.commands = [];

const prompt = "\x1b[32mtill\x1b[0m $ ";
const row = ({ id, customer, cups }) => `  ${id}  ${customer.padEnd(22)}${String(cups).padStart(4)}\n`;
const orders = makeOrders(40).map(row).join("");
terminal.write(`${prompt}orders\n${orders}${prompt}`);

let line = "";

function enter() {
  window.commands.push(line);
  const output = line === "orders" ? orders : `${line}: command not found\n`;
  terminal.write(`\n${line && output}${prompt}`);
  line = "";
}

function receive(character) {
  if (character === "\r") return enter();
  if (character === "\x7f") {
    if (line) terminal.write("\b \b");
    line = line.slice(0, -1);
    return;
  }
  line += character;
  terminal.write(character);
}

terminal.onData((data) => {
  if (data.startsWith("\x1b")) return; // arrows and function keys
  for (const character of data) receive(character);
});
