import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";

document.body.innerHTML = `<form>
  <sl-input name="name" label="Name"></sl-input>
  <sl-select name="size" label="Size"><sl-option value="s">Small</sl-option><sl-option value="l">Large</sl-option></sl-select>
  <sl-checkbox name="terms">Terms</sl-checkbox> <sl-switch name="dark">Dark</sl-switch>
  <sl-button id="ask">Save</sl-button>
  <sl-dialog label="Sure?">It cannot be undone.<sl-button slot="footer" type="submit">Confirm</sl-button></sl-dialog>
</form>`;
document.querySelector("#ask").onclick = () => document.querySelector("sl-dialog").show();
document.forms[0].onsubmit = (e) => {
  e.preventDefault();
  window.saved = [...new FormData(e.target).values()].join();
};
