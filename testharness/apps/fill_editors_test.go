//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

// awkwardCode is what typing would indent anew, and give closing brackets and quotes.
const awkwardCode = "if (a) {\n      b(\"Zoë\", [1\n\n  <i>'\n   }"

// fillExactly fills a field, and fails the test if the reply has any doubt about it.
func fillExactly(t *testing.T, a *rig.Agent, target, text string) {
	t.Helper()
	a.Do("fill", rig.Args{"target": target, "text": text, "timeoutMs": 30_000}, "Filled")
	if !strings.Contains(string(a.Last.Data), `"asWanted":true`) {
		t.Fatalf("not read back as wanted: %s", a.Last.Text)
	}
}

func asJSON(value any) string { return string(wire.JSON(value)) }

func TestFillReplacesTheTextOfEditors(t *testing.T) {
	const watchClipboard = `clipboardUses = 0; for (const use of ["read", "readText"]) navigator.clipboard[use] = async () => { clipboardUses++; return [] };
		for (const type of ["copy", "cut", "paste"]) addEventListener(type, (event) => { clipboardUses += event.isTrusted }, true)`
	g, r := signedIn(t)
	for _, editor := range []struct{ page, name, text string }{
		{"monaco", "Code with EditContext", "editors.editContext.getValue()"},
		{"monaco", "Code with a text area", "editors.textArea.getValue()"},
		{"codemirror5", "Code", "editor.getValue()"},
		{"codemirror6", "Code", "editor.state.doc.toString()"},
		{"tiptap", "Newsletter", `editor.getText({blockSeparator: "\n"})`},
	} {
		t.Run(editor.page+"/"+editor.name, func(t *testing.T) {
			a := openPage(t, r, Page{URL: g.GalleryURL + "/" + editor.page + ".html", Ready: "!!(window.editor ?? window.editors)"})
			a.Behind(watchClipboard)
			for _, text := range []string{awkwardCode, strings.Repeat(awkwardCode+"\n", 400) + "end", "(", "", "one"} {
				fillExactly(t, a, role("textbox", editor.name), text)
				a.Sees(editor.text, asJSON(text))
			}
			a.Do("type", rig.Args{"text": "!"})
			a.Sees(editor.text, `"one!"`)
			a.Sees("clipboardUses", "0")
		})
	}
}

func TestFillKeepsASecretThatAnEditorHasNotDrawn(t *testing.T) {
	const line = "url=postgres://ada:%s@db.test/ledger\n"
	before, after := strings.Repeat("before\n", 200), strings.Repeat("after\n", 200)
	secret := before + fmt.Sprintf(line, "made-up-9f3") + after
	g, r := signedIn(t)
	a := openPage(t, r, Page{URL: g.GalleryURL + "/monaco.html", Ready: "!!window.editors"})
	for editor, name := range map[string]string{"editContext": "Code with EditContext", "textArea": "Code with a text area"} {
		fillExactly(t, a, role("textbox", name), secret)
		a.Fails(wire.InvalidArgument, "fill", rig.Args{"target": role("textbox", name), "text": before + fmt.Sprintf(line, "***") + after}, "stands for a secret")
		a.Sees("editors."+editor+".getValue()", asJSON(secret))
	}
}

func TestFillEditsAFileInGitea(t *testing.T) {
	const text = "def total(cups):\n\tif cups:\n          return sum([cups\n"
	g, r := signedIn(t)
	g.Gitea.create(t, "/user/repos", object{"name": "edited", "auto_init": true, "default_branch": "main"})
	repo := "/" + User + "/edited"
	t.Cleanup(func() { g.Gitea.API(t, http.MethodDelete, "/repos"+repo, nil, nil) })
	a := openPage(t, r, Page{URL: g.Gitea.URL + repo + "/_edit/main/README.md", Ready: exists(".monaco-editor .view-line")})
	fillExactly(t, a, ".monaco-editor[role=code]", text)
	a.Do("click", rig.Args{"target": role("button", "Commit Changes"), "timeoutMs": 30_000})
	awaitTrue(t, r, a, `location.pathname.includes("/src/")`)
	var file struct {
		Content []byte `json:"content"`
	}
	g.Gitea.API(t, http.MethodGet, "/repos"+repo+"/contents/README.md", nil, &file)
	if string(file.Content) != text {
		t.Errorf("the file holds %q", file.Content)
	}
}

func TestFillKeepsLineBreaksInWordPressBlocks(t *testing.T) {
	const blocks = `wp.data.select("core/block-editor").getBlocks().map((block) => block.attributes.content)`
	const code = `<!-- wp:code --><pre class="wp-block-code"><code>old</code></pre><!-- /wp:code -->`
	g, r := signedIn(t)
	post := g.WordPress.create(t, "/posts", object{"title": "Lines", "content": Paragraphs("First.", "Second.") + code})
	t.Cleanup(func() { g.WordPress.API(t, http.MethodDelete, fmt.Sprintf("/posts/%d?force=true", post), nil, nil) })
	a := openPage(t, r, Page{URL: fmt.Sprintf("%s/wp-admin/post.php?post=%d&action=edit", g.WordPress.URL, post), Ready: exists(".wp-block-code")})
	fillExactly(t, a, "locator('p.wp-block-paragraph').nth(1)", "One\n\n  <two>\n")
	fillExactly(t, a, ".wp-block-code code", "if a:\n\tb()")
	// Enter in the title would add a block.
	a.Do("fill", rig.Args{"target": role("textbox", "Add title"), "text": "Two\nlines"}, "dropped line breaks")
	a.Sees(blocks, asJSON([]string{"First.", "One<br><br>  &lt;two><br>", "if a:\n\tb()"}))
}
