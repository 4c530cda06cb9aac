package pick

import (
	"context"
	"slices"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/snapshot"
)

// at returns the element at a point of the viewport, in whichever frame.
func (k *Picker) at(ctx context.Context, point probe.Point) (found spot, err error) {
	for frame := k.page.Main(); ; {
		id, err := ask[dom.ID](ctx, k, frame, "at", point.X, point.Y)
		if err != nil || id == 0 { // the border of a frame stands for the frame
			return found, err
		}
		found = spot{frame, id}
		children, err := frame.Children(ctx)
		if err != nil || children[id] == nil {
			return found, err
		}
		frame = children[id]
		placement, err := frame.Placement(ctx)
		if err != nil {
			return found, err
		}
		point = placement.Inward(point)
	}
}

// scroll does what the wheel would have done over the current element.
func (k *Picker) scroll(ctx context.Context, by probe.Point) error {
	for s := k.current; ; {
		moved, err := ask[bool](ctx, k, s.frame, "scroll", s.id, by.X, by.Y)
		if err != nil || moved || s.frame.IsTop() {
			return err
		}
		if s.frame, s.id, err = s.frame.Owner(ctx); err != nil {
			return err
		}
	}
}

// step moves by a key: Tab through the controls, and the arrows through the tree.
func (k *Picker) step(ctx context.Context, key string) error {
	find := k.relative
	if key == "Tab" || key == "Shift+Tab" {
		find = k.nextControl
	}
	to, err := find(ctx, key)
	if err != nil || to.id == 0 {
		return err
	}
	k.current = to
	_, err = ask[struct{}](ctx, k, to.frame, "reveal", to.id)
	return err
}

func (k *Picker) relative(ctx context.Context, key string) (to spot, err error) {
	from := k.current
	if from.id == 0 {
		return k.bodyOf(ctx, k.page.Main())
	}
	to.frame = from.frame
	if to.id, err = ask[dom.ID](ctx, k, from.frame, "step", from.id, key); err != nil || to.id != 0 {
		return to, err
	}
	if key == "ArrowUp" && !from.frame.IsTop() {
		to.frame, to.id, err = from.frame.Owner(ctx)
		return to, err
	}
	children, err := from.frame.Children(ctx)
	if key != "ArrowDown" || children[from.id] == nil {
		return to, err
	}
	return k.bodyOf(ctx, children[from.id])
}

func (k *Picker) bodyOf(ctx context.Context, frame *page.Frame) (spot, error) {
	id, err := ask[dom.ID](ctx, k, frame, "body")
	return spot{frame, id}, err
}

// nextControl goes round the controls that a snapshot would give a ref.
func (k *Picker) nextControl(ctx context.Context, key string) (spot, error) {
	top, err := k.read(ctx, page.AroundView)
	if err != nil {
		return spot{}, err
	}
	controls := slices.DeleteFunc(slices.Collect(snapshot.Operable(snapshot.Build(top.Root))), k.isOwn)
	if len(controls) == 0 {
		return spot{}, nil
	}
	if key == "Shift+Tab" {
		slices.Reverse(controls)
	}
	next := 0
	if from := k.current.in(top); from != nil {
		next = max(0, slices.IndexFunc(controls, func(n *dom.Node) bool {
			order := slices.Compare(position(n), position(from))
			return order != 0 && (order > 0) == (key == "Tab")
		}))
	}
	frame := k.page.Frame(controls[next].Doc.Frame)
	if frame == nil {
		return spot{}, probe.ErrGone
	}
	return spot{frame, controls[next].ID}, nil
}

// position orders the nodes of all frames as they stand in the page.
func position(n *dom.Node) []int {
	if n.Doc.Owner == nil {
		return []int{n.Order}
	}
	return append(position(n.Doc.Owner), n.Order)
}

// read reads the page without what the picker shows.
func (k *Picker) read(ctx context.Context, extent page.Extent) (*dom.Document, error) {
	top, _, err := k.page.ReadAll(ctx, extent)
	if err != nil {
		return nil, err
	}
	if top.Root == nil {
		return nil, probe.ErrDetached
	}
	if host := top.Element(k.host); host != nil {
		for _, n := range host.Subtree() {
			n.Content = nil
		}
	}
	return top, nil
}

func (k *Picker) isOwn(n *dom.Node) bool {
	host := n.Doc.Element(k.host)
	return n.Doc.Owner == nil && host != nil && host.Contains(n)
}

// in returns the element in a read of the page, or nil.
func (s spot) in(top *dom.Document) *dom.Node {
	for doc := range top.WithFrames() {
		if s.id != 0 && doc.Frame == string(s.frame.ID) {
			return doc.Element(s.id)
		}
	}
	return nil
}
