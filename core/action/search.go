package action

import (
	"context"
	"strings"

	"pi-browser/core/element/locator"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// Search is All for a question such as "how many?". It finds nothing only if it could look:
// a frame on the target's way that has not loaded is waited for, and is then an error.
func (a *Actor) Search(ctx context.Context, t Target) (elements []Element, err error) {
	err = a.Retry(ctx, func() error {
		if elements, err = a.matches(ctx, t); err != nil || len(elements) > 0 {
			return err
		}
		found, err := t.locator.Resolve(ctx, loadedFrame{SearchableFrame{a.Page.Main()}})
		if err == nil && len(found.Nodes) > 0 {
			return probe.ErrDetached // they came just now
		}
		return err
	})
	return elements, err
}

// loadedFrame is a frame whose children must have loaded.
type loadedFrame struct{ SearchableFrame }

func (f loadedFrame) Child(ctx context.Context, frameElement *dom.Node) (locator.Frame, error) {
	found, err := f.SearchableFrame.Child(ctx, frameElement)
	if err != nil {
		return nil, err
	}
	source := strings.ToLower(strings.TrimSpace(frameElement.Attr("src")))
	staysBlank := source == "" || strings.HasPrefix(source, "about:") || strings.HasPrefix(source, "javascript:")
	child, entered := found.(SearchableFrame)
	if !entered || child.Blank() && !staysBlank {
		return nil, NotReady(wire.NotActionable, "The target's frame has not loaded, so what it holds is not known. Wait for it, and ask again.")
	}
	return loadedFrame{child}, nil
}

// IsVisible reports whether an element, or something in it, takes up room on the page, and so does each frame around it.
func IsVisible(ctx context.Context, e Element) (_ bool, err error) {
	for TakesRoom(e.Node) && !e.Frame.IsTop() {
		if e, err = frameElement(ctx, e.Frame); err != nil {
			return false, err
		}
	}
	return TakesRoom(e.Node), nil
}

// FirstVisible returns the index of the first element that IsVisible, or -1.
func FirstVisible(ctx context.Context, elements []Element) (int, error) {
	for i, e := range elements {
		if visible, err := IsVisible(ctx, e); visible || err != nil {
			return i, err
		}
	}
	return -1, nil
}
