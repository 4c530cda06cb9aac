package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check editors that draw in layers, terminals, and the bars around them.
func TestReadingLayers(t *testing.T) {
	t.Parallel()
	layerScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

const layerStyle = `<style>.editor { position: relative; width: 600px; height: 200px; overflow: hidden; font: 14px/20px monospace }
	.editor div { position: absolute; width: 600px } .editor div div { height: 20px } .lines { height: 200px }
	.wave { background: url(/wave.svg) repeat-x bottom left }</style>`

// placedLine is the line of an editor at that index, from 0.
func placedLine(index int, style, text string) string {
	return fmt.Sprintf(`<div class=line style="top: %dpx; %s"><span>%s</span></div>`, 20*index, style, strings.ReplaceAll(text, " ", "&nbsp;"))
}

func layeredEditor(behind, inserted, lines string) string {
	return layerStyle + `<div class=editor><div>` + behind + `</div><div>` + inserted + `</div><div class=lines>` + lines + `</div></div>`
}

var layerScenarios = scenarios{
	"a terminal's words stay whole where their colour changes": func(s scene) {
		s.readsAs(`<style>span { display: inline-block; white-space: pre; font: 14px monospace }</style>
			<div><span>function sub</span><span style="color: #c00">total</span><span>(items)</span></div>
			<div><span style="padding-right: 30px">12</span><span>total</span></div>`, "subtotal(items)")
		s.Do("snapshot", nil, "12 total")
	},
	"the lines that a diff has removed come where they show, and both colours are marked": func(s scene) {
		s.Open(layeredEditor(placedLine(2, "background: #9bb95533", ""), placedLine(1, "background: #f003", "tax = 7"),
			placedLine(0, "", "first = 1")+placedLine(2, "", "tax = 19")+placedLine(3, "", "last = 1")))
		s.matches(`first = 1\n> <mark red>tax = 7</mark>\n> <mark green>tax = 19</mark>\n> last = 1`)
		s.Do("extract", nil)
		s.matches(`(?s)first.*<mark red>tax.=.7.*<mark green>tax.=.19.*last`)
	},
	"a wavy line in another layer names its words, unless they may be part of a secret": func(s scene) {
		wave := func(index int) string {
			return fmt.Sprintf(`<div class=wave style="top: %dpx; left: 6ch; width: 5ch"></div>`, 20*index)
		}
		s.Open(layeredEditor(wave(0)+wave(1), "", placedLine(0, "", "const limit = 5")+placedLine(1, "", "k=ghp_"+strings.Repeat("Zq81x", 7)+"a")),
			`const limit = 5 [wavy line under "limit"]`, "[wavy line]")
		s.Lacks("Zq81x")
	},
	"an editor with a folded part keeps its blank lines": func(s scene) {
		s.Open(`<style>.line:last-child span::after { content: "⋯"; margin-left: 3px }</style>` +
			layeredEditor("", "", placedLine(0, "", "a = 1")+placedLine(1, "", "")+placedLine(2, "", "if (a) {")))
		s.matches(`a = 1\n>\n> if \(a\)`)
	},
	"a short editor with a ruler, and a short list with an editor in a row, have no further rows": func(s scene) {
		const vast = `<div style="height: 99999px">`
		s.Open(`<div style="position: relative; height: 300px; overflow: hidden">`+vast+`<p>one<p>two<p>three</div>
			<canvas style="position: absolute; top: 0; right: 0" width=14 height=300></canvas></div>
			<div style="height: 100px; overflow: hidden"><div style="height: 30px; overflow: hidden">`+vast+`<p>Message</div></div><p>four<p>five</div>`, "five")
		s.Lacks("not drawn")
	},
	"a margin within a wrapper parts two words": func(s scene) {
		s.readsAs(`<p><span><b>notes.md</b></span><span><span style="margin-left: 6px">docs</span></span>`, " docs")
	},
	"controls with one label and different signs are told apart": func(s scene) {
		button := `<button class=close aria-label=Close></button>`
		s.Open(`<style>.close { width: 20px; height: 20px } .close::before { content: "\ea76" } .dirty .close::before { content: "\ea71" }</style>
			<p>` + button + `<p class=dirty>` + button)
		if first := s.captured(`\[(shape \w+)\]`); strings.Count(s.Last.Text, "[shape") != 2 || strings.Count(s.Last.Text, first) != 1 {
			s.Fatalf("the two buttons have no different shapes in: %s", s.Last.Text)
		}
	},
	"typing into an editor that keeps its own text is not called lost": func(s scene) {
		s.Open(`<div id=keys role=textbox aria-label=Notes tabindex=0 style="width: 1px; height: 20px"></div><p id=shown>bun</p>
			<script>keys.editContext = new EditContext(); keys.editContext.addEventListener("textupdate", (e) => shown.append(e.text)); keys.focus()</script>`)
		s.Do("type", args{"text": "s"}, "buns")
		s.Lacks("changed or cut")
	},
	"a reply waits for the answer on a socket, and tells of a message that gets none": func(s scene) {
		s.rig.Site.HandleFunc("/slow-socket", func(w http.ResponseWriter, r *http.Request) {
			socket, err := websocket.Accept(w, r, nil)
			for err == nil {
				var message []byte
				if _, message, err = socket.Read(r.Context()); string(message) == "delete" {
					_ = socket.Write(r.Context(), websocket.MessageText, []byte(""))
					time.Sleep(200 * time.Millisecond) // the server is slow
					err = socket.Write(r.Context(), websocket.MessageText, []byte("Deleted Spanner"))
				}
			}
		})
		s.Open(`<button onclick="socket.send('delete')">Delete</button> <button onclick="socket.send('ping')">Ping</button><p id=result></p>
			<script>socket = new WebSocket("/slow-socket"); socket.onmessage = (e) => result.textContent = e.data</script>`)
		s.awaitInPage("socket.readyState === 1")
		s.click("text=Delete", "+ Deleted Spanner")
		s.click("text=Ping", "No change", "It sent a message on a WebSocket")
	},
	"a page that gets its content through a socket is read when it has come": func(s scene) {
		s.rig.Site.HandleFunc("/content-socket", func(w http.ResponseWriter, r *http.Request) {
			socket, err := websocket.Accept(w, r, nil)
			for err == nil {
				var message []byte
				_, message, err = socket.Read(r.Context())
				if delay, err := time.ParseDuration(string(message)); err == nil {
					time.Sleep(delay) // the server is slow
					_ = socket.Write(r.Context(), websocket.MessageText, []byte("Three orders are open, and one of them is late."))
				}
			}
		})
		app := func(frame, request string) string {
			return `<p>` + frame + `<p id=result></p><script>socket = new WebSocket("/content-socket");
				socket.onopen = () => socket.send("` + request + `"); socket.onmessage = (e) => result.textContent = e.data</script>`
		}
		s.Open(app("Deploy", "1s"), "Three orders")
		s.Lacks("WebSocket")
		s.Open(app("Orders, customers, products, reports and settings", "250ms"), "Three orders")
		s.Open(app("Deploy", "never"), "has opened a WebSocket and shows little")
	},
	"a short column of line numbers does not give its last to the first line": func(s scene) {
		s.Open(`<div style="position: relative"><div style="position: absolute">1<br>2<br>3</div>
			<div style="white-space: pre; padding-left: 30px">a.test`+"\nb.test\nc.test</div></div>", "The numbers 1 to 3")
		s.Lacks("| a.test")
	},
	"the signs that an editor draws over spaces are no part of its text": func(s scene) {
		s.readsAs(`<style>.space::before { content: "·"; position: absolute }</style>
			<div contenteditable style="white-space: pre">Known<span class=space> </span>spammers</div>`, "Known spammers")
	},
	"a reply waits for a chain of timers without delay, also on a page that has a clock": func(s scene) {
		s.Open(`<p id=list>All rows</p><button>Filter</button><script>setInterval(() => setTimeout(() => ticks++, 50), 100); ticks = 0
			document.querySelector("button").onclick = async () => {
				list.replaceWith(copy = Object.assign(document.createElement("p"), { textContent: "Old rows" }))
				for (let link = 0; link < 120; link++) await new Promise((resolve) => setTimeout(resolve))
				copy.textContent = "Rejected rows"
			}</script>`)
		s.click("text=All rows")
		s.awaitInPage("ticks > 3")
		s.click("button", "+ Rejected rows")
	},
	"a column that is pinned by a copy over it comes once, under its heading": func(s scene) {
		table := func(style string, rows ...string) string {
			html := `<table role=presentation style="position: absolute; top: 0; ` + style + `">`
			for i, row := range rows {
				html += fmt.Sprintf(`<tr role=row aria-rowindex=%d>`, i+1)
				for j, cell := range strings.Fields(row) {
					html += fmt.Sprintf(`<td role=%s aria-colindex=%d style="width: 80px">%s`, []string{"columnheader", "gridcell"}[min(i, 1)], j+1, cell)
				}
			}
			return html + `</table>`
		}
		s.readsAs(`<div role=grid style="position: relative; height: 100px">`+table("", "Name Count", "Bolt 7")+table("", "Name Count")+table("", "Name", "Bolt")+`</div>`,
			"Name | Count", "Bolt | 7")
		s.times("Name", 1)
	},
	"a heading that the edge of its pane cuts keeps its words": func(s scene) {
		s.readsAs(`<div style="width: 210px; overflow: hidden"><table style="width: 400px; table-layout: fixed; border-spacing: 0">
			<tr><th><b>A</b><th><b>B</b><th><div><b style="display: inline-block">C</b></div><th><b>D</b></table></div>`, "B | C | D")
	},
	"a field's value keeps its runs of spaces, but no secret behind them": func(s scene) {
		s.Open(`<input value='sep="  "'><input value="Bearer   Zq81xZq81xZq81x7Zq81xZq81x">`, `"sep=\"  \""`)
		s.Lacks("Zq81x")
	},
	"an editor that shows a diff has its colours, and its filler is no line": func(s scene) {
		s.Open(`<div contenteditable style="white-space: pre; font-family: monospace"><div class=line>tax = 1</div>`+
			`<div class=filler contenteditable=false style="height: 60px; background: #cfc"></div>`+
			`<div class=line>seed = 2</div><div class=added style="background: #cfc">limit = 3</div></div>`, `[on green "limit = 3"]`)
		s.Lacks("not drawn")
		s.Do("extract", nil, "tax = 1\nseed = 2\n<mark green>limit = 3</mark>")
		s.Lacks("not drawn")
	},
	"the red and the green half of a changed output are marked": func(s scene) {
		s.readsAs(`<div style="display: flex"><div class=old style="background: #fcc"><pre>rows: 12</pre></div>
			<div class=new style="background: #cfc"><pre>rows: 13</pre></div></div>`, "<mark red>rows: 12</mark>", "<mark green>rows: 13</mark>")
	},
	"a panel to press tells of the charts in it": func(s scene) {
		const chart = `<div><img width=300 height=150 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"></div>`
		s.Open(`<div style="display: flex" onmousedown="">` + chart + chart + `</div>`)
		s.times("img", 2)
	},
	"a click on a gutter lands on its only mark": func(s scene) {
		s.Open(`<div style="width: 16px; height: 90px" onmousedown="hit = event.target.id"><div id=arrow>→</div></div>`)
		s.click(s.Ref("→"))
		s.Sees("hit", `"arrow"`)
	},
	"a tab's ref outlasts the count on its neighbour": func(s scene) {
		tab := func(name, inner string) string {
			return `<div role=tab aria-label=` + name + ` style="width: 40px; height: 40px" onclick="opened = this.ariaLabel">` + inner + `</div>`
		}
		s.Open(`<div class=part><div role=tablist>` + tab("Search", "") + tab("Changes", "<b id=count>2</b>") + `</div></div><div class=part><div>Editor</div></div>`)
		search := s.Ref("Search")
		s.Behind(`count.textContent = 3`)
		s.click(search)
		s.Sees("opened", `"Search"`)
	},
}
