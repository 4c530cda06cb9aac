package cdphost

import (
	"context"
	"hash/crc32"
	"log"
	"maps"
	"sync"
	"sync/atomic"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/host/devtools"
)

// browser presents CDP's targets and sessions as the tabs and attachments that the core knows.
type browser struct {
	options Options
	root    devtools.Session
	emit    func(wire.Frame)
	// capabilities do not change once watch has returned.
	capabilities []string

	mu       sync.Mutex
	lastTab  int
	tabs     map[target.ID]int
	targets  map[int]target.ID
	attached map[int]string // each tab's own session
	sessions map[string]int // the tab of every session, those of its frames too
	active   int            // CDP does not say which tab is in front, so this is the last one put there
	storage  map[string]string

	downloads map[string]*download
	fencing   fencing
	muting    muting
	encoders  sync.Map // of encoderPage, by video
}

func newBrowser(options Options, emit func(wire.Frame)) *browser {
	return &browser{
		options: options, root: devtools.Session{Conn: options.Conn}, emit: emit, capabilities: []string{port.CanFence},
		tabs: map[target.ID]int{}, targets: map[int]target.ID{}, attached: map[int]string{}, sessions: map[string]int{}, storage: map[string]string{},
		downloads: map[string]*download{},
	}
}

func (b *browser) watch(ctx context.Context) (stop func(), err error) {
	stop = b.options.Conn.Listen(b.onEvent)
	if _, err = cdp.Call(ctx, b.root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true}); err != nil {
		stop()
		return nil, err
	}
	if err := b.watchDownloads(ctx); err != nil {
		log.Printf("cannot follow downloads: %v", err)
	} else {
		b.capabilities = append(b.capabilities, port.CanDownload)
	}
	return stop, nil
}

// catchUp returns once every listener has heard what the browser has reported so far, which they do before any later answer.
func (b *browser) catchUp(ctx context.Context) error {
	_, err := cdp.Call(ctx, b.root, cdpbrowser.GetVersion, cdp.Empty{})
	return err
}

func (b *browser) openSession(ctx context.Context, id target.ID) (devtools.Session, error) {
	attached, err := cdp.Call(ctx, b.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	return devtools.Session{Conn: b.options.Conn, ID: string(attached.SessionID)}, err
}

func (b *browser) closeSession(ctx context.Context, session string) error {
	_, err := cdp.Call(ctx, b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: target.SessionID(session)})
	return err
}

// tabOf numbers a target. The lock must be held.
func (b *browser) tabOf(id target.ID) int {
	if b.tabs[id] == 0 {
		b.lastTab++
		// An attached browser outlives its host, and the next host must not give a tab's number to another.
		if b.options.Attached {
			b.lastTab = 1 + int(crc32.ChecksumIEEE([]byte(id))%999_999)
		}
		for b.targets[b.lastTab] != "" {
			b.lastTab++
		}
		b.tabs[id], b.targets[b.lastTab] = b.lastTab, id
		if b.active == 0 {
			b.active = b.lastTab
		}
	}
	return b.tabs[id]
}

func isTab(info *target.Info) bool { return info.Type == "page" && info.Subtype == "" }

func (b *browser) onEvent(e devtools.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var about struct {
		Session string       `json:"sessionId"`
		Target  target.ID    `json:"targetId"`
		Info    *target.Info `json:"targetInfo"`
	}
	tab, inTab := b.sessions[e.Session]
	if e.Session != "" && !inTab || b.muting.drops(e) {
		return
	}
	if inTab {
		notice := wire.Frame{Kind: wire.KindNotice, Tab: tab, Method: e.Method, Body: e.Params}
		if e.Session != b.attached[tab] {
			notice.Child = e.Session
		}
		b.emit(notice)
	}
	b.onDownloadEvent(e)
	b.onFenceEvent(tab, e)
	switch e.Method {
	case target.AttachedToTarget.Method:
		if inTab && wire.ParseJSON(e.Params, &about) == nil {
			b.sessions[about.Session] = tab
		}
	case target.DetachedFromTarget.Method:
		if wire.ParseJSON(e.Params, &about) == nil {
			b.onDetached(about.Session)
		}
	case target.TargetCreated.Method:
		if !inTab && wire.ParseJSON(e.Params, &about) == nil && isTab(about.Info) {
			opened := b.tabOf(about.Info.TargetID)
			if opener := b.tabs[about.Info.OpenerID]; opener != 0 {
				b.event(port.TabOpened, opened, port.EventDetail{Other: opener})
			}
		}
	case target.TargetDestroyed.Method:
		if !inTab && wire.ParseJSON(e.Params, &about) == nil && b.tabs[about.Target] != 0 {
			b.event(port.TabRemoved, b.tabs[about.Target], port.EventDetail{})
			delete(b.targets, b.tabs[about.Target])
			delete(b.tabs, about.Target)
		}
	}
}

func (b *browser) onDetached(session string) {
	tab := b.sessions[session]
	delete(b.sessions, session)
	if tab != 0 && b.attached[tab] == session {
		b.dropSessions(tab)
		b.event(port.Detached, tab, port.EventDetail{Reason: "target_closed"})
	}
}

// dropSessions forgets a tab's attachment. The lock must be held.
func (b *browser) dropSessions(tab int) {
	delete(b.attached, tab)
	maps.DeleteFunc(b.sessions, func(_ string, owner int) bool { return owner == tab })
}

func (b *browser) event(name string, tab int, detail any) {
	b.emit(wire.Frame{Kind: wire.KindEvent, Method: name, Tab: tab, Body: wire.JSON(detail)})
}

// command sends a CDP command of the core's to its tab.
func (b *browser) command(f wire.Frame) {
	b.mu.Lock()
	session := b.attached[f.Tab]
	if f.Child != "" {
		session = f.Child
	}
	known := b.sessions[session] == f.Tab
	b.mu.Unlock()
	if !known {
		b.emit(wire.Result(f.ID, nil, devtools.ErrNoSession))
		return
	}
	answered := b.muting.during(session, f.Method)
	b.options.Conn.Send(session, f.Method, f.Body, func(result wire.RawJSON, err error) {
		answered()
		if err != nil {
			b.emit(wire.Result(f.ID, nil, err))
		} else {
			b.emit(wire.Frame{Kind: wire.KindResult, ID: f.ID, Body: result})
		}
	})
}

// This many of the queued messages still pass, since the page may leave before the browser can replay them.
const queuedMessages = 800

// muting drops a session's further console messages while a command to turn them off is under way.
// Its answer comes after all that the browser has queued, which the core would take long to work through.
type muting struct{ sessions sync.Map }

// during takes in a command. The function that it returns takes in the answer.
func (m *muting) during(session, method string) (answered func()) {
	if method != "Runtime.disable" {
		return func() {}
	}
	m.sessions.Store(session, new(atomic.Int32))
	return func() { m.sessions.Delete(session) }
}

func (m *muting) drops(e devtools.Event) bool {
	if e.Method != "Runtime.consoleAPICalled" && e.Method != "Runtime.exceptionThrown" && e.Method != "Log.entryAdded" {
		return false
	}
	value, _ := m.sessions.Load(e.Session)
	queued, muted := value.(*atomic.Int32)
	return muted && queued.Add(1) > queuedMessages
}
