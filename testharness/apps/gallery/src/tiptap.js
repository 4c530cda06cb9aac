import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";

const editor = new Editor({
  element: document.getElementById("app"),
  extensions: [StarterKit],
  editorProps: { attributes: { role: "textbox", "aria-label": "Newsletter", style: "padding: 0 16px" } },
  content: `
    <h2>News from the stands</h2>
    <p>We sold <strong>1,250</strong> cups, and the price rise was <em>not</em> approved.</p>
    <ol><li>Squeeze the lemons</li><li>Add sugar<ul><li>Two spoons a cup</li></ul></li></ol>
    <blockquote>The best lemonade that never existed.</blockquote>
    <pre><code>for cup in cups:\n    refill(cup)</code></pre>
    <p>See you next summer.</p>`,
});
window.editor = editor;

const commands = { bold: "toggleBold", italic: "toggleItalic", bulletList: "toggleBulletList" };
for (const button of document.querySelectorAll("[data-format]")) {
  const { format } = button.dataset;
  button.addEventListener("click", () => editor.chain().focus()[commands[format]]().run());
  editor.on("transaction", () => button.setAttribute("aria-pressed", editor.isActive(format)));
}
