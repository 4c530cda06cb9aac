package perf

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/page"

	"pi-browser/core/wire"
)

// frame is a frame of the tab's own process, as events tell of it.
type frame struct {
	ID     string `json:"frame"`
	Parent string `json:"parent,omitempty"`
	URL    string `json:"url"`
	Name   string `json:"name"`

	Process   int  `json:"processId"`
	Outermost bool `json:"isOutermostMainFrame"`
	Primary   bool `json:"isInPrimaryMainFrame"`
}

// addFrames takes in the frames that the tab has at the end, the top one first.
func (t *Trace) addFrames(tree *page.FrameTree) {
	f, top := tree.Frame, tree.Frame.ParentID == ""
	t.frames = append(t.frames, frame{ID: string(f.ID), Parent: string(f.ParentID), URL: f.URL, Process: t.mark.Process, Outermost: top, Primary: top})
	for _, child := range tree.ChildFrames {
		t.addFrames(child)
	}
}

// documents returns the frames at the end, and each document that was loaded in the tab's process meanwhile.
func (t *Trace) documents() []frame {
	all := slices.Clone(t.frames)
	for _, e := range t.containing(`"CommitLoad"`) {
		var args struct {
			Data struct {
				frame
				Top string `json:"page"`
			} `json:"data"`
		}
		if e.Process == t.mark.Process && wire.ParseJSON(e.Args, &args) == nil && args.Data.Top == t.frames[0].ID {
			all = append(all, args.Data.frame)
		}
	}
	return all
}

// Addresses returns those of all the documents that the file tells of.
func (t *Trace) Addresses() (addresses []string) {
	for _, document := range t.documents() {
		addresses = append(addresses, document.URL)
	}
	return addresses
}

// File returns the trace of the top document's process as DevTools opens it, with each text passed through hide.
// It leaves out headers, and the events of other tabs' frames.
func (t *Trace) File(hide func(string) string) []byte {
	documents, s := t.documents(), scrubber{hide, map[string]wire.RawJSON{}}
	var events []byte
	began := t.mark.Time
	for _, raw := range t.Events {
		var e event
		if wire.ParseJSON(raw, &e) != nil || e.Process != t.mark.Process || e.namesOtherFrame(documents) {
			continue
		}
		if e.Time > 0 && e.Phase == "X" {
			began = min(began, e.Time)
		}
		if len(e.Args) > 0 {
			raw = bytes.Replace(raw, e.Args, s.scrub(e.Args), 1)
		}
		events = append(append(events, ",\n"...), raw...)
	}
	// DevTools learns the page's process from this event of the browser's own, which an extension is not given.
	const layout = `{"traceEvents":[{"name":"TracingStartedInBrowser","cat":"disabled-by-default-devtools.timeline","ph":"I","s":"t","pid":0,"tid":0,` +
		`"ts":%.0f,"args":{"data":{"persistentIds":true,"frames":%s}}}%s]}`
	return fmt.Appendf(nil, layout, began, s.scrub(wire.JSON(t.frames)), events)
}

func (e event) namesOtherFrame(own []frame) bool {
	_, rest, _ := bytes.Cut(e.Args, []byte(`"frame":"`))
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return len(id) > 0 && !slices.ContainsFunc(own, func(f frame) bool { return f.ID == string(id) })
}

type scrubber struct {
	hide   func(string) string
	hidden map[string]wire.RawJSON // a trace repeats its texts
}

// scrub takes a value that has been parsed once, and so parses again.
func (s scrubber) scrub(value wire.RawJSON) wire.RawJSON {
	if !bytes.ContainsRune(value, '"') {
		return value
	}
	switch value.Kind() {
	case '{':
		var members map[string]wire.RawJSON
		_ = wire.ParseJSON(value, &members)
		delete(members, "headers")
		for name, member := range members {
			members[name] = s.scrub(member)
		}
		return wire.JSON(members)
	case '[':
		var items []wire.RawJSON
		_ = wire.ParseJSON(value, &items)
		for i, item := range items {
			items[i] = s.scrub(item)
		}
		return wire.JSON(items)
	}
	if s.hidden[string(value)] == nil {
		var text string
		_ = wire.ParseJSON(value, &text)
		s.hidden[string(value)] = wire.JSON(s.hide(text))
	}
	return s.hidden[string(value)]
}
