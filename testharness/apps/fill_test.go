//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

// The block editor's paragraphs are separate fields, but selecting all twice, or in an empty one, selects the whole post.
func TestFillChangesOnlyOneWordPressParagraph(t *testing.T) {
	const blocks = `wp.data.select("core/block-editor").getBlocks().map((block) => block.attributes.content)`
	g, r := signedIn(t)
	for name, texts := range map[string][]string{
		"empty text":           {""},
		"new text":             {"Limes are cheaper."},
		"empty, then new text": {"", "Limes are cheaper."},
	} {
		t.Run(name, func(t *testing.T) {
			post := g.WordPress.create(t, "/posts", object{"title": name, "content": Paragraphs("First.", "Second.", "Third.")})
			t.Cleanup(func() { g.WordPress.API(t, http.MethodDelete, fmt.Sprintf("/posts/%d?force=true", post), nil, nil) })
			a := openPage(t, r, Page{
				URL:   fmt.Sprintf("%s/wp-admin/post.php?post=%d&action=edit", g.WordPress.URL, post),
				Ready: exists("p.wp-block-paragraph"),
			})
			for _, text := range texts {
				a.Do("fill", rig.Args{"target": "locator('p.wp-block-paragraph').nth(1)", "text": text})
				a.Sees(blocks, string(wire.JSON([]string{"First.", text, "Third."})))
			}
		})
	}
}

func TestFillOfAMUIDayKeepsMonthAndYear(t *testing.T) {
	g, r := signedIn(t)
	a := openPage(t, r, Page{URL: g.GalleryURL + "/mui-dates.html", Ready: exists("[role=spinbutton]")})
	for _, field := range []struct{ label, state, want string }{
		{"Payment due", "due", `"2031-03-15"`},
		{"Delivery day", "delivery", `"2031-06-15"`},
	} {
		a.Do("fill", rig.Args{"target": role("group", field.label) + "." + role("spinbutton", "Day"), "text": "15"})
		a.Sees("state."+field.state+".format('YYYY-MM-DD')", field.want)
	}
}
