package page

import (
	"context"
	"errors"
	"maps"
	"slices"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// eachProbe calls use for each frame that is still there, the top one first, until that returns false.
func (p *Page) eachProbe(ctx context.Context, use func(*Frame, *probe.Probe) (more bool, err error)) error {
	p.mu.Lock()
	frames := slices.DeleteFunc(slices.Collect(maps.Values(p.frames)), func(f *Frame) bool { return f == p.main })
	frames = slices.Insert(frames, 0, p.main)
	p.mu.Unlock()
	for _, frame := range frames {
		more, err := frame.withProbe(ctx, use)
		if errors.Is(err, probe.ErrGone) {
			continue
		}
		if err != nil || !more {
			return err
		}
	}
	return nil
}

func (f *Frame) withProbe(ctx context.Context, use func(*Frame, *probe.Probe) (bool, error)) (bool, error) {
	script, err := f.Probe(ctx)
	if err != nil {
		return false, err
	}
	return use(f, script)
}

// UnsavedField returns a field of any frame that may hold what the user has entered, or nil.
func (p *Page) UnsavedField(ctx context.Context) (field *dom.Node, err error) {
	err = p.eachProbe(ctx, func(frame *Frame, script *probe.Probe) (bool, error) {
		if _, err := script.FindClosedRoots(ctx); err != nil {
			return false, err
		}
		id, err := script.UnsavedField(ctx)
		if id == 0 {
			return true, err
		}
		doc, err := frame.Read(ctx, probe.Narrowing{IDs: []dom.ID{id}})
		if err != nil {
			return false, err
		}
		field = doc.Element(id)
		return field == nil, nil
	})
	return field, err
}

// LatestInput returns when any frame last had a press or an edit between actions, in Unix milliseconds, or 0.
func (p *Page) LatestInput(ctx context.Context) (latest int64, err error) {
	err = p.eachProbe(ctx, func(_ *Frame, script *probe.Probe) (bool, error) {
		at, err := script.LatestInput(ctx)
		latest = max(latest, at)
		return true, err
	})
	return latest, err
}
