package aria

import (
	"testing"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/dom/domtest"
)

var el, text = domtest.El, domtest.Text

// subject returns the element with the id "it", or else the first.
func subject(t testing.TB, content ...string) *dom.Node {
	t.Helper()
	root := domtest.Page(t, content...).Root
	if it := root.Referenced("it"); it != nil {
		return it
	}
	return root.Children[0]
}

func largeTable(t testing.TB, rows int) *dom.Document {
	return domtest.Page(t, domtest.LargeTable(rows))
}
