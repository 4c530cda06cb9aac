package action

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
	"pi-browser/core/text/quote"
)

// Subject is an element that input is about to go to, and whose kind a rule can name.
type Subject struct {
	Site       string
	Categories []policy.Category
	Name       string // for a person
	// State differs once the element is another, or would do something else.
	State string
}

// Identity tells an element from every other, and from itself under another name.
func (e Element) Identity() string {
	if e.Node == nil {
		return "page"
	}
	return fmt.Sprintf("%s %d %s %s", e.Doc.Token, e.ID, e, e.Attr("href"))
}

func (a *Actor) subjects(ctx context.Context, e Element, use Use) ([]Subject, error) {
	site, err := a.enter(ctx, e.Frame)
	if err != nil || e.Node == nil {
		return nil, err
	}
	var subjects []Subject
	var pressed []dom.ID
	field := IsTextField(e.Node) || e.Tag == "select" || e.Is(dom.Editable)
	if (field || IsDrawnSelect(e.Node) || IsSlider(e.Node)) && use&Entering != 0 {
		facts := policy.FieldOf(e.Attr, aria.Name(e.Node), e.Is(dom.Secret))
		if categories := facts.Categories(); categories != nil {
			subjects = append(subjects, Subject{site, categories, e.String(), e.Identity()})
		}
	}
	if use&Submitting != 0 && !isPushButton(e.Node) {
		if pressed, err = e.Probe.Submitters(ctx, e.ID); err != nil {
			return nil, err
		}
	}
	if !field && use&Pressing != 0 {
		pressed = append(pressed, pressedWith(e.Node)...)
		if savesFile(e.Node) {
			subjects = append(subjects, Subject{site, []policy.Category{policy.Download}, e.String(), e.Identity()})
		}
	}
	if len(pressed) == 0 {
		return subjects, nil
	}
	doc, err := e.Frame.Read(ctx, probe.Narrowing{IDs: pressed})
	if err != nil {
		return nil, err
	}
	for _, id := range pressed {
		if n := doc.Element(id); n != nil && (policy.IsPurchase(aria.Name(n)) || policy.IsPurchase(n.SeenText())) {
			purchase, err := purchaseBy(ctx, e.With(n), site)
			return append(subjects, purchase), err
		}
	}
	return subjects, nil
}

func isPushButton(n *dom.Node) bool {
	return slices.Contains([]string{"submit", "button", "reset", "image"}, n.InputType())
}

// pressedWith returns what a press on n presses: the control that it is in or labels, or else what the page makes look like one.
func pressedWith(n *dom.Node) []dom.ID {
	outermost := n
	for around := n; around != nil; around = around.Parent {
		switch role := aria.Role(around); {
		case around.Control() != nil && (around.Control().Tag == "button" || isPushButton(around.Control())):
			return []dom.ID{around.ID, around.Control().ID}
		case around.Control() != nil, role == "checkbox", role == "radio", role == "tab", role == "option":
			return nil // to choose "Pay by card" pays nothing
		case role == "button", role == "link", role == "menuitem", around.Tag == "a":
			return []dom.ID{around.ID}
		case around.Is(dom.Pointer) && around.Tag != "body" && around.Tag != "html":
			outermost = around
		}
	}
	// A press on the blank part of a container does not press the button in it.
	if slices.ContainsFunc(n.Subtree()[1:], func(inner *dom.Node) bool { return inner.Tag == "button" || inner.Tag == "a" }) {
		return nil
	}
	return slices.Compact([]dom.ID{n.ID, outermost.ID})
}

// purchaseBy describes a purchase by the sums nearest to its button and by what its form holds, so that an approval is for no other.
func purchaseBy(ctx context.Context, button Element, site string) (Subject, error) {
	identity := button.Identity()
	button, err := button.WithRow(ctx)
	if err != nil {
		return Subject{}, err
	}
	var sums []string
	scope := button.Node
	for around := button.Node; around != nil; around = around.Parent {
		if len(sums) == 0 {
			if sums = policy.Amounts(around.SeenText()); len(sums) > 0 && around.Contains(scope) {
				scope = around
			}
		}
		if around.Tag == "form" {
			scope = around
		}
	}
	state := sha256.New()
	fmt.Fprintln(state, identity, sums)
	for _, n := range scope.Subtree() {
		if on := n.Flags & (dom.Checked | dom.Selected); on != 0 || n.Has(dom.Value) {
			fmt.Fprintf(state, "%d %q\n", on, n.Attr(dom.Value))
		}
	}
	name := button.String()
	if shown := sums[max(0, len(sums)-3):]; len(shown) > 0 { // a total comes last
		name += " near " + quote.String(strings.Join(shown, ", "), 60)
	}
	return Subject{site, []policy.Category{policy.Purchase}, name, fmt.Sprintf("%x", state.Sum(nil))}, nil
}
