package e2e

import (
	"fmt"

	"pi-browser/core/wire"
)

const offersTools = `<script>offer = (name, execute, more) => document.modelContext.registerTool({name, description: "Does " + name, execute, ...more})</script>`

func pageTool(name string, input args) args {
	return args{"action": "call", "name": name, "input": input}
}

var webmcpScenarios = scenarios{
	"webmcp: listing and calling": func(s scene) {
		s.Do("new_tab", args{"url": s.elsewhere("127.0.0.1", offersTools+`<ul id=list></ul>
			<form toolname=search tooldescription=Searches action=/api toolautosubmit><input name=body></form>
			<form toolname=draft tooldescription=Drafts><input name=note id=note><button>Send</button></form><script>
			offer("add", async ({item}) => { list.append(item); return {added: item} }, {inputSchema: {type: "object", properties: {item: {type: "string"}}}})
			offer("count", () => list.childNodes.length, {annotations: {readOnlyHint: true}})
			offer("fail", () => { throw new Error("out of stock") })
			offer("ask", () => window.agreed = confirm("Sure?"))
			offer("hang", () => new Promise(() => {}))</script>`)})
		s.Do("capabilities", nil, "offers 7 tools")
		s.Do("webmcp", answer("list"), `"add": "Does add" {`, `"item":{"type":"string"}`, `"count" [read-only]`, `"draft" [fills a form]`)
		s.Do("webmcp", pageTool("add", args{"item": "Zoë's bolts"}), "added", "+ Zoë's bolts")
		s.Sees("list.textContent", `"Zoë's bolts"`)
		s.Do("webmcp", pageTool("count", nil))
		s.Value("1")
		s.Fails(wire.ScriptError, "webmcp", pageTool("fail", nil), "out of stock")
		s.Fails(wire.NotFound, "webmcp", pageTool("cuont", nil), `"count"`)
		s.Fails(wire.InvalidArgument, "webmcp", answer("call"), "name")
		s.Fails(wire.Timeout, "webmcp", brief(pageTool("hang", nil)))
		s.Do("webmcp", pageTool("ask", nil), "Sure?")
		s.Do("dialog", answer("accept"))
		s.Sees("agreed", "true")
		s.Do("webmcp", pageTool("draft", args{"note": "Hello"}), "submitted")
		s.Sees("note.value", `"Hello"`)
		s.Do("webmcp", pageTool("search", args{"body": "Found"}), "HTTP 200")
		s.Sees("document.body.innerText", `"Found"`)
		s.Do("webmcp", answer("list"), "no tools")
	},
	"webmcp: frames": func(s scene) {
		markup := offersTools + `<script>offer("where", () => window.called = location.search)</script>`
		frame := s.elsewhere("127.0.0.1", markup)
		s.Do("new_tab", args{"url": s.elsewhere("127.0.0.1", markup+fmt.Sprintf(`<iframe src="%s?inner"></iframe>`, frame))})
		s.Do("webmcp", answer("list"), `"where": `, `"where#2" [in a frame]`)
		s.Do("webmcp", pageTool("where#2", nil), "?inner")
		s.Sees("[window.called, frames[0].called]", `[null,"?inner"]`)
		s.Open("Not secure")
		s.Fails(wire.Unsupported, "webmcp", answer("list"), "https")
	},
}
