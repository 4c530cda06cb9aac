//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"testing"

	"pi-browser/testharness/rig"
)

func TestDragsLandWhereAsked(t *testing.T) {
	g, r := signedIn(t)
	drag := func(a *rig.Agent, item, onto, place string) {
		t.Helper()
		a.Do("locator", rig.Args{"action": "dragTo", "target": "text='" + item + "'", "to": "text='" + onto + "'"}, place)
	}
	a := openPage(t, r, Page{URL: g.GalleryURL + "/dnd-kit.html", Ready: exists(".cards li")})
	drag(a, "Buy lemons", "Count the till", `now item 3 of 4 under "Morning", after "Count the till"`)
	a.Sees("state.morning", `["Fetch ice","Count the till","Buy lemons","Raise the sign"]`)
	drag(a, "Lock the stand", "Wash the jugs", "now item 1 of 3")
	a.Sees("state.evening", `["Lock the stand","Wash the jugs","Print the report"]`)

	const flavours = "[...flavours.children].map((e) => e.textContent).join()"
	a = openPage(t, r, Page{URL: g.GalleryURL + "/jquery-ui.html", Ready: exists(".ui-sortable")})
	drag(a, "Raspberry", "Mint", "now item 2 of 4")
	a.Sees(flavours, `"Classic,Raspberry,Mint,Ginger"`)
	drag(a, "Classic", "Mint", "now item 3 of 4")
	a.Sees(flavours, `"Raspberry,Mint,Classic,Ginger"`)
}

func TestScrollingSeeksARowOfAGrid(t *testing.T) {
	g, r := signedIn(t)
	a := openPage(t, r, Page{URL: g.GalleryURL + "/ag-grid.html", Ready: exists(".ag-cell")})
	a.Do("scroll", rig.Args{"target": "getByRole('gridcell', {name: '1001'})", "until": "1250", "timeoutMs": 120_000}, "1250")
	a.Sees("grid.getFirstDisplayedRowIndex() < 249 && 249 < grid.getLastDisplayedRowIndex()", "true")
}

func TestAClickReachesAWordPressRowAction(t *testing.T) {
	g, r := signedIn(t)
	post := fmt.Sprint("/posts/", g.WordPress.create(t, "/posts", object{"title": "Stale news", "status": "publish"}))
	t.Cleanup(func() { g.WordPress.API(t, http.MethodDelete, post+"?force=true", nil, nil) })
	a := openPage(t, r, Page{URL: g.WordPress.URL + "/wp-admin/edit.php"})
	a.Do("click", rig.Args{"target": "getByRole('link', {name: 'Move “Stale news” to the Trash'})"})
	var now struct {
		Status string `json:"status"`
	}
	if g.WordPress.API(t, http.MethodGet, post, nil, &now); now.Status != "trash" {
		t.Fatalf("the post is %q", now.Status)
	}
}
