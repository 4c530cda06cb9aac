package port

import (
	"context"
	"slices"

	"pi-browser/core/wire"
)

// The operations of a host. Each takes Params.
const (
	OpDescribe    = "host.describe"
	OpListTabs    = "tabs.list"
	OpGetTab      = "tabs.get" // null if there is no such tab
	OpCreateTab   = "tabs.create"
	OpRemoveTab   = "tabs.remove"
	OpActivateTab = "tabs.activate"
	OpFlashTab    = "tabs.flash" // to the front and back, with no event
	OpGoBack      = "tabs.back"
	OpGoForward   = "tabs.forward"
	OpMoveTab     = "tabs.move" // to the end of another window
	OpLoadTab     = "tabs.load" // loads URL, or reloads without one, with no debugger
	OpGroupTab    = "tabs.group"
	OpDissolve    = "groups.dissolve" // its tabs stay where they are
	OpGetGroup    = "groups.get"      // null if there is no such group
	OpUpdateGroup = "groups.update"
	OpListWindows = "windows.list"
	OpFocusWindow = "windows.focus"
	OpLowerWindow = "windows.lower"
	OpOpenWindow  = "windows.create"
	OpAttach      = "debugger.attach"
	OpDetach      = "debugger.detach"
	OpHideFrames  = "frames.hide" // those of other extensions in a tab
	OpShowFrames  = "frames.show"
	OpLoad        = "storage.get"
	OpStore       = "storage.set"
	OpRecall      = "memory.get" // as OpLoad and OpStore, but never on the disk. Only a host with an ExtensionID has them
	OpRemember    = "memory.set"
	OpGetLibrary  = "library.get"        // the built file that Key names, as bytes
	OpNotify      = "notifications.show" // about a tab; it stays until it is clicked
	OpUnnotify    = "notifications.clear"
)

// Events from a host. The frame names the tab, and its body is an EventDetail.
const (
	LinkUp        = "link.up"
	LinkDown      = "link.down"
	TabOpened     = "tab.opened" // by the page in the tab Other
	TabRemoved    = "tab.removed"
	TabActivated  = "tab.activated"
	TabRegrouped  = "tab.regrouped"
	TabRetitled   = "tab.retitled"
	TabReplaced   = "tab.replaced" // and goes on as the tab Other
	FocusMoved    = "window.focus"
	WindowRemoved = "window.removed"
	HandedBack    = "notification.clicked"
	Detached      = "debugger.detached"
)

// CancelledByUser is the reason of Detached when the user dismissed the browser's debugging bar.
const CancelledByUser = "canceled_by_user"

// EventDetail is the body of an event.
type EventDetail struct {
	Other    int    `json:"other,omitzero"`
	WindowID int    `json:"windowId,omitzero"`
	Reason   string `json:"reason,omitempty"`

	FrameID    int      `json:"frameId,omitzero"`
	Transition []string `json:"transition,omitempty"` // the type and qualifiers that chrome.webNavigation gives
	Input      Input    `json:"input,omitzero"`
}

// The capabilities of a host.
const (
	CanGroup  = "groups"
	CanNotify = "notifications"
)

// Host is what a host says of itself and its browser.
type Host struct {
	Brands       []Brand  `json:"brands"`
	Mac          bool     `json:"mac"`
	Capabilities []string `json:"capabilities"`
	ExtensionID  string   `json:"extensionId,omitempty"`
	// A host that serves one session alone says which, and what the browser is called.
	Session   string `json:"session,omitempty"`
	BrowserID string `json:"browserId,omitempty"`
	// Attached says that the browser was running already, and serves only the sessions that ask for it.
	Attached bool `json:"attached,omitzero"`
	// Watched says that the browser was launched with a window, for the user to see the session's work.
	Watched bool `json:"watched,omitzero"`
}

// Brand is one of the names that a browser goes by.
type Brand struct {
	Brand   string `json:"brand"`
	Version string `json:"version"`
}

// Can reports whether the host has a capability.
func (h Host) Can(capability string) bool { return slices.Contains(h.Capabilities, capability) }

// Tab is a tab as the browser has it. Only listing and creating give TargetID.
type Tab struct {
	ID         int    `json:"id"`
	WindowID   int    `json:"windowId"`
	GroupID    int    `json:"groupId,omitzero"`
	TargetID   string `json:"targetId,omitempty"`
	Title      string `json:"title"`
	URL        string `json:"url"`
	PendingURL string `json:"pendingUrl,omitempty"`
	// Empty says that the tab has never had a page.
	Empty    bool `json:"empty,omitzero"`
	Active   bool `json:"active"`
	Width    int  `json:"width,omitzero"`
	Loading  bool `json:"loading,omitzero"`
	Unloaded bool `json:"unloaded,omitzero"` // discarded, or restored and not yet loaded
}

// Window is a browser window.
type Window struct {
	ID          int  `json:"id"`
	Normal      bool `json:"normal"` // has a tab strip, and is not private
	Focused     bool `json:"focused"`
	LastFocused bool `json:"lastFocused"`
}

// Group is a tab group.
type Group struct {
	ID       int    `json:"id"`
	WindowID int    `json:"windowId"`
	Title    string `json:"title"`
}

// Params are the arguments of an operation; each uses a few.
type Params struct {
	TabID    int    `json:"tabId,omitzero"`
	WindowID int    `json:"windowId,omitzero"`
	GroupID  int    `json:"groupId,omitzero"`
	FrameID  int    `json:"frameId,omitzero"`
	URL      string `json:"url,omitempty"`
	Title    string `json:"title,omitempty"`
	Color    string `json:"color,omitempty"`
	Key      string `json:"key,omitempty"`
	Value    string `json:"value,omitempty"`
}

func operation(op string, params any) wire.Frame {
	return wire.Frame{Kind: wire.KindHost, Method: op, Body: wire.JSON(params)}
}

// Tell has the host carry out an operation, and does not wait for it.
func (p *Port) Tell(op string, params any) { p.Post(operation(op, params)) }

// Begin is Start for an operation.
func (p *Port) Begin(op string, params Params) Await { return p.Start(operation(op, params)) }

// Ask has the host carry out an operation, and returns its result.
func Ask[T any](ctx context.Context, p *Port, op string, params Params) (T, error) {
	var result T
	err := p.request(ctx, operation(op, params), &result)
	return result, err
}

// Do has the host carry out an operation that has no result.
func (p *Port) Do(ctx context.Context, op string, params Params) error {
	_, err := Ask[wire.RawJSON](ctx, p, op, params)
	return err
}

// Library returns a script that is built with the core, and kept outside it since few calls need it.
func (p *Port) Library(ctx context.Context, name string) ([]byte, error) {
	return Ask[blob](ctx, p, OpGetLibrary, Params{Key: name})
}

// Tabs lists every tab of the browser.
func (p *Port) Tabs(ctx context.Context) ([]Tab, error) {
	return Ask[[]Tab](ctx, p, OpListTabs, Params{})
}

// Tab returns a tab, or nil if it has closed.
func (p *Port) Tab(ctx context.Context, id int) (*Tab, error) {
	return Ask[*Tab](ctx, p, OpGetTab, Params{TabID: id})
}

// Windows lists the browser's windows.
func (p *Port) Windows(ctx context.Context) ([]Window, error) {
	return Ask[[]Window](ctx, p, OpListWindows, Params{})
}

// OpChanged has the extension's open pages read again, and takes a Tally. Only a host with an ExtensionID gets it.
const OpChanged = "pages.changed"

// Tally is what the toolbar's badge shows.
type Tally struct {
	Waiting int `json:"waiting"` // requests that a person has to answer
	Working int `json:"working"` // sessions that hold tabs and may use them
	Paused  int `json:"paused"`  // sessions that the user has stopped
	// Recording says that the user is recording a routine.
	Recording bool `json:"recording,omitzero"`
	// Unsaved says that the core holds something of the user's, which would be lost if the worker stopped.
	Unsaved bool `json:"unsaved,omitzero"`
}
