package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

// TestWidgets drives real components from npm, and checks each library's own state.
func TestWidgets(t *testing.T) {
	t.Parallel()
	bundles := t.TempDir()
	// The project's tsconfig.json would compile React's JSX for Preact.
	build := exec.Command(rig.Root("node_modules", ".bin", "esbuild"), "testdata/widgets/*", "--bundle", "--minify", "--jsx=automatic", "--tsconfig-raw={}", "--log-level=error", "--outdir="+bundles)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	rig.InSharedBrowsers(t, func(t *testing.T, r *rig.Rig) {
		r.Site.Handle("/widgets/", http.StripPrefix("/widgets/", http.FileServer(http.Dir(bundles))))
		widgetScenarios.runIn(t, r)
	})
}

func (s scene) openWidgets(name string, styled bool) {
	s.Helper()
	markup := fmt.Sprintf(`<body><script src="/widgets/%s.js"></script>`, name)
	if styled {
		markup = fmt.Sprintf(`<link rel=stylesheet href="/widgets/%s.css">`, name) + markup
	}
	s.Open(markup)
}

var widgetScenarios = scenarios{
	"React, MUI and react-select": func(s scene) {
		s.openWidgets("react", false)
		s.Do("wait", args{"text": "Terms"})
		form := s.Do("snapshot", nil)
		ref := func(text string) string { return rig.RefIn(s.T, form, text) }
		field := func(label, text string) args { return args{"target": ref(`"` + label + `"`), "text": text} }
		s.Do("fill", args{"fields": []args{
			field("Name", "Kim"), field("Code", "ab"), field("Day", "2031-03-04"), field("Size", "Large"), field("Bio", "one\ntwo"),
			field("Terms", "true"), field("Dark", "true"), field("Volume", "70"),
		}}, `"AB"`)
		s.Fails(wire.NotActionable, "fill", field("Frozen", "water"))
		s.click(ref(`combobox "Plan`), `option "Team"`)
		s.click(s.Ref(`option "Team"`))
		s.fill(ref(`combobox "City"`), "Os", `option "Osaka"`)
		s.click(s.Ref(`option "Osaka"`))
		s.fill(ref(`combobox "Fruit"`), "Apr", `option "Apricot"`)
		s.Do("press_key", args{"key": "Enter"}, "Apricot")
		s.click(ref(`button "SAVE"`), "Save changes?")
		confirm := s.Ref("CONFIRM")
		s.Fails(wire.NotActionable, "fill", brief(field("Name", "Bob")), "covered")
		s.click(confirm)
		s.Sees("Object.values(saved).join('|')", `"Kim|AB|2031-03-04|l|one\ntwo|Team|Osaka|Apricot|true|true|70"`)
	},
	"ProseMirror, Quill and CodeMirror": func(s scene) {
		s.openWidgets("editors", true)
		editors := s.Last
		for _, name := range []string{"Prose", "Quill", "Code"} {
			editor, content := rig.RefIn(s.T, editors, `textbox "`+name+`"`), fmt.Sprintf("contentOf(%q)", name)
			s.fill(editor, "First 東京 🎉\nSecond")
			s.Lacks("changed the text", "cut the text")
			s.Sees(content, `"First 東京 🎉\nSecond"`)
			s.Do("type", args{"target": editor, "text": " more\nThird!"})
			s.Do("press_key", args{"key": "Backspace"})
			s.Sees(content, `"First 東京 🎉\nSecond more\nThird"`)
			long := strings.Repeat("id,  name,1\n\n", 1500) + "end"
			s.Do("fill", args{"target": editor, "text": long, "timeoutMs": 60_000})
			s.Sees(content, string(wire.JSON(long)))
			s.Do("type", args{"target": editor, "text": "!"})
			s.Sees(content+".slice(-5)", `"\nend!"`)
			s.fill(editor, "")
			s.Sees(content, `""`)
		}
	},
	"a part of a MUI date": func(s scene) {
		s.openWidgets("dates", false)
		const shown = `[...document.querySelectorAll("[role=spinbutton]")].map((part) => part.textContent).join()`
		s.fill("getByRole('spinbutton', {name: 'Day'})", "15")
		s.Sees("day", `"2031-03-15"`)
		s.fill("getByRole('spinbutton', {name: 'Day'})", "")
		s.Sees(shown, `"03,DD,2031"`)
	},
	"SortableJS": func(s scene) {
		s.openWidgets("sortable", false)
		for _, list := range []string{"native", "pointer"} {
			item := func(name string) string { return fmt.Sprintf("locator('#%s').getByText('%s')", list, name) }
			s.Do("locator", args{"target": item("Ant"), "action": "dragTo", "to": item("Cat")})
			s.Sees("orders."+list, `"Bee,Cat,Ant,Dog"`)
			s.Do("locator", args{"target": item("Dog"), "action": "dragTo", "to": item("Bee")})
			s.Sees("orders."+list, `"Dog,Bee,Cat,Ant"`)
		}
	},
	"Shoelace": func(s scene) {
		s.openWidgets("shoelace", true)
		s.fill("getByLabel('Name')", "Kim")
		s.click("getByRole('combobox', {name: 'Size'})", `option "Large"`)
		s.click(s.Ref(`option "Large"`))
		s.locate("getByRole('checkbox', {name: 'Terms'})", "check")
		s.locate("sl-switch", "check")
		s.click("getByRole('button', {name: 'Save'})", "It cannot be undone")
		s.click(s.Ref("Confirm"))
		s.Sees("saved", `"Kim,l,on,on"`)
	},
}
