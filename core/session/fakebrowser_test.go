package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// fakeBrowser is a host with tabs and storage but no pages. It outlives the cores that run against it.
type fakeBrowser struct {
	mu       sync.Mutex
	tabs     map[int]*port.Tab
	groups   map[int]*port.Group
	attached map[int]bool
	storage  map[string]string
	lastID   int
	// touched lists the tabs that a core closed, moved or regrouped.
	touched []int
	// stepsLeft is how many more requests the running core gets before it dies, if that is not negative.
	stepsLeft int

	browser *Browser
	stop    func()
}

func newFakeBrowser() *fakeBrowser {
	return &fakeBrowser{tabs: map[int]*port.Tab{}, groups: map[int]*port.Group{}, attached: map[int]bool{}, storage: map[string]string{}, stop: func() {}}
}

// start runs a new core in place of the last.
func (b *fakeBrowser) start() error {
	b.stop()
	ctx, stop := context.WithCancel(context.Background())
	var p *port.Port
	p = port.New(func(f wire.Frame) {
		b.mu.Lock()
		if b.stepsLeft--; b.stepsLeft == -1 {
			stop()
		}
		value, closed, err := any(nil), 0, errors.New("the core has died")
		if ctx.Err() == nil {
			value, closed = b.carryOut(f)
			err = nil
		}
		b.mu.Unlock()
		if closed != 0 {
			b.event(port.TabRemoved, closed, port.EventDetail{})
		}
		p.Deliver(wire.Result(f.ID, value, err))
	})
	b.mu.Lock()
	b.stepsLeft, b.stop = -1, stop
	b.mu.Unlock()
	browser, err := Start(ctx, p)
	b.browser = browser
	return err
}

func (b *fakeBrowser) event(name string, tab int, detail port.EventDetail) {
	b.browser.Event(wire.Frame{Kind: wire.KindEvent, Method: name, Tab: tab, Body: wire.JSON(detail)})
}

func (b *fakeBrowser) add(url string) *port.Tab { return b.addIn(1, url) }

func (b *fakeBrowser) addIn(window int, url string) *port.Tab {
	b.lastID++
	b.tabs[b.lastID] = &port.Tab{ID: b.lastID, WindowID: window, Width: 1, TargetID: fmt.Sprint("target", b.lastID), URL: url}
	return b.tabs[b.lastID]
}

func (b *fakeBrowser) carryOut(f wire.Frame) (value any, closed int) {
	var params port.Params
	_ = wire.ParseJSON(f.Body, &params)
	switch f.Method {
	case port.OpDescribe:
		return port.Host{ExtensionID: "ours", Capabilities: []string{port.CanGroup}}, 0
	case port.OpLoad:
		return b.storage[params.Key], 0
	case port.OpStore:
		b.storage[params.Key] = params.Value
	case port.OpListWindows:
		windows := []port.Window{{ID: 1, Normal: true, Focused: true, LastFocused: true}}
		for _, id := range slices.Sorted(maps.Keys(b.tabs)) {
			if window := (port.Window{ID: b.tabs[id].WindowID, Normal: true}); window.ID != 1 && !slices.Contains(windows, window) {
				windows = append(windows, window)
			}
		}
		return windows, 0
	case port.OpOpenWindow:
		return *b.addIn(100+b.lastID, params.URL), 0
	case port.OpMoveTab:
		b.tabs[params.TabID].WindowID, b.touched = params.WindowID, append(b.touched, params.TabID)
		return *b.tabs[params.TabID], 0
	case port.OpListTabs:
		var all []port.Tab
		for _, id := range slices.Sorted(maps.Keys(b.tabs)) {
			all = append(all, *b.tabs[id])
		}
		return all, 0
	case port.OpGetTab:
		if tab := b.tabs[params.TabID]; tab != nil {
			return *tab, 0
		}
	case port.OpCreateTab:
		return *b.addIn(params.WindowID, params.URL), 0
	case port.OpGroupTab:
		if params.GroupID == 0 {
			params.GroupID = 1000 + len(b.groups)
			b.groups[params.GroupID] = &port.Group{ID: params.GroupID, WindowID: params.WindowID}
		}
		b.tabs[params.TabID].GroupID, b.touched = params.GroupID, append(b.touched, params.TabID)
		return params.GroupID, 0
	case port.OpUpdateGroup:
		b.groups[params.GroupID].Title = params.Title
	case port.OpGetGroup:
		return *b.groups[params.GroupID], 0
	case port.OpAttach, port.OpDetach:
		b.attached[params.TabID] = f.Method == port.OpAttach
	case port.OpRemoveTab, "Target.closeTarget":
		closed = max(params.TabID, f.Tab)
		delete(b.tabs, closed)
		b.touched = append(b.touched, closed)
	case "Page.getFrameTree":
		return wire.RawJSON(`{"frameTree":{"frame":{"id":"top"}}}`), 0
	}
	return nil, closed
}

func (b *fakeBrowser) state(id int) (open, attached bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tabs[id] != nil, b.attached[id]
}

func (b *fakeBrowser) session(id, client string) Session {
	return b.browser.Session(wire.Envelope{Session: id, Client: client})
}
