package e2e

import (
	"fmt"

	"pi-browser/core/wire"
)

// filling returns the arguments that fill the fields of these names, by their refs in the latest reply.
func (s scene) filling(names ...string) args {
	var fields []args
	for _, name := range names {
		fields = append(fields, args{"target": s.Ref(`"` + name + `"`), "text": "new"})
	}
	return args{"fields": fields}
}

// The next field is looked at in the round trip that checks the last, which must miss nothing that the last has done to it.
func nextFieldScenarios() scenarios {
	page := func(onInput string) string {
		return fmt.Sprintf(`<input id=a aria-label=A oninput="%s"><ul><li><span id=who>Kim</span><input id=b aria-label=B><li><span>Lee</span><input></ul><dialog id=wall>Wait</dialog>`, onInput)
	}
	all := scenarios{
		"the next field, enabled": func(s scene) {
			s.Open(page("b.disabled = false") + "<script>b.disabled = true</script>")
			s.Do("fill", s.filling("A", "B"))
			s.Sees("b.value", `"new"`)
		},
		"the next field, changed while it is typed again": func(s scene) {
			s.Open(page("") + `<script>a.onbeforeinput = () => false; a.onkeydown = (e) => { if (e.key.length === 1) { a.value += e.key; who.textContent = "Bob" } }</script>`)
			s.Fails(wire.StaleRef, "fill", s.filling("A", "B"), "fields[1]")
			s.Sees("[a.value, b.value]", `["new",""]`)
		},
	}
	for name, c := range map[string]struct {
		onInput string
		code    wire.Code
	}{
		"disabled": {"b.disabled = true", wire.NotActionable}, "covered": {"wall.showModal()", wire.NotActionable},
		"removed": {"b.remove()", wire.StaleRef}, "given to another record": {"who.textContent = 'Bob'", wire.StaleRef},
	} {
		all["the next field, "+name] = func(s scene) {
			s.Open(page(c.onInput) + "<script>field = b</script>")
			s.Fails(c.code, "fill", brief(s.filling("A", "B")), "fields[1]")
			s.Sees("[a.value, field.value]", `["new",""]`)
		}
	}
	return all
}
