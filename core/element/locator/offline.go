package locator

import (
	"context"
	"errors"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// Offline searches a read of a whole frame, without asking the browser.
type Offline struct{ search search }

// NewOffline returns the searcher for a read.
func NewOffline(doc *dom.Document) *Offline {
	return &Offline{search{frame: noFrame{}, doc: doc, texts: texts{doc: doc}}}
}

// Find returns what a locator means. One that takes the browser, as CSS and XPath do, finds nothing.
func (o *Offline) Find(target string) []*dom.Node {
	l, err := Parse(target)
	if err != nil {
		return nil
	}
	return o.find(l.steps)
}

func (o *Offline) find(steps []step) (nodes []*dom.Node) {
	found, err := o.search.run(context.Background(), steps, []set{{theDocument}}, []set{{theDocument}})
	if err != nil {
		return nil
	}
	for _, order := range found[0] {
		nodes = append(nodes, o.search.doc.Nodes[order])
	}
	return nodes
}

type noFrame struct{ Frame }

func (noFrame) Query(context.Context, []dom.ID, probe.Selector) ([][]dom.ID, error) {
	return nil, errors.ErrUnsupported
}
