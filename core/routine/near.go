package routine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
)

// alertsIn tells what the page announces, as a form that was refused does.
func alertsIn(ctx context.Context, p *call.PageCall) string {
	doc, _, err := p.Actor.ReadAll(ctx, page.AroundView)
	if err != nil { // the reply goes on to show the page, or why it cannot
		return ""
	}
	return nearTexts(Pattern{}, append(steplog.Texts(doc), errorsIn(doc)...))
}

// errorsIn returns the texts of the boxes that a page names as errors, without telling a screen reader so.
func errorsIn(doc *dom.Document) (texts []steplog.Text) {
	for nodes := doc.Nodes; len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		isNamed := strings.HasPrefix(n.Attr("id"), "error") || strings.HasPrefix(n.Attr("class"), "error")
		if isNamed && n.Is(dom.Block) && n.SeenText() != "" {
			texts, nodes = append(texts, steplog.Text{Value: n.SeenText(), Kind: steplog.Alert}), nodes[len(n.Subtree())-1:]
		}
	}
	return texts
}

// nearTexts lists what may stand in the place of an expected text: the one that is spelled most like it, and the page's alerts.
func nearTexts(p Pattern, shown []steplog.Text) string {
	var all, near []string
	for _, t := range shown {
		all = append(all, t.Value)
		if t.Kind == steplog.Alert && len(near) < 3 {
			near = append(near, quote.String(t.Value, 120))
		}
	}
	if closest, ok := spelling.Closest(p.shown, all); ok && p.shown != "" && !slices.Contains(near, quote.String(closest, 120)) {
		near = append(near, quote.String(closest, 120))
	}
	if near == nil {
		return ""
	}
	return fmt.Sprintf(" It shows %s.", strings.Join(near, ", "))
}
