package wire

import (
	"strings"
	"time"
)

// ToolPrefix begins the full name of every tool.
const ToolPrefix = "browser_"

// The tools that the relay does not simply send to the session's browser.
const (
	ToolStatus       = ToolPrefix + "status"
	ToolCleanup      = ToolPrefix + "cleanup"
	ToolContextReset = ToolPrefix + "context_reset"
	ToolConfirm      = ToolPrefix + "confirm"
	ToolSession      = ToolPrefix + "session"
)

// HoldLifetime is how long a held call waits for its answer and its confirmation.
const HoldLifetime = 10 * time.Minute

// ToolName returns a tool's full name. A client may leave the prefix out.
func ToolName(name string) string { return ToolPrefix + strings.TrimPrefix(name, ToolPrefix) }

// Routing is the part of a call's arguments that decides where it goes. Protocol 1 has it there, and not in the envelope.
type Routing struct {
	Browser string // outranks the envelope's
	HeldID  string // the held call that this one confirms or answers
	// SessionWide says that the call also goes to the other browsers that the session has used.
	SessionWide bool
}

// Routing checks nothing: a call with bad arguments goes to some core, which refuses it.
func (f Frame) Routing() Routing {
	var args struct {
		Browser any `json:"browser"`
		ID      any `json:"id"`
		Action  any `json:"action"`
	}
	_ = ParseJSON(f.Body, &args)
	var routing Routing
	routing.Browser, _ = args.Browser.(string)
	switch f.Method {
	case ToolConfirm, Answer:
		routing.HeldID, _ = args.ID.(string)
	case ToolSession:
		routing.SessionWide = args.Action == "handoff" || args.Action == "resume" || args.Action == "name"
	}
	return routing
}

// FileArguments are the places where a call's arguments can name a local file. The relay lets the core use no other.
type FileArguments struct {
	Path    any      `json:"path,omitzero"` // that of a drag is a list of points
	Files   []string `json:"files,omitempty"`
	Image   string   `json:"image,omitempty"`
	Compare string   `json:"compare,omitempty"`
	// Inputs are those of a routine. Its file may come from anyone, so it can use only a file that one of these names.
	Inputs map[string]any `json:"inputs,omitempty"`
	To     string         `json:"to,omitempty"` // where a routine is exported
	Steps  []struct {
		Args FileArguments `json:"args,omitempty"`
	} `json:"steps,omitempty"`
}

// FileArguments names no file if the arguments are malformed.
func (f Frame) FileArguments() FileArguments {
	var args FileArguments
	if ParseJSON(f.Body, &args) != nil {
		return FileArguments{}
	}
	return args
}

// Methods of the calls that a host makes itself, to keep its browser's login in a file. Their body is a KeptLogin.
const (
	RestoreLogin = "login.restore"
	SaveLogin    = "login.save"
)

// KeptLogin names that file.
type KeptLogin struct {
	Path    string `json:"path"`
	Closing bool   `json:"closing,omitzero"` // the session is about to tidy its tabs
}

// Prepare is the body of the one call that `pi-browser prepare` reads from its standard input. The reply is that of ToolStatus.
// The relay does not do this, since a browser must start with the client's environment.
type Prepare struct {
	Launch      bool   `json:"launch,omitzero"`
	Headed      bool   `json:"headed,omitzero"`
	SessionName string `json:"sessionName,omitempty"` // of the launched browser's login
	Address     string `json:"address,omitempty"`     // of a browser to attach to
	State       string `json:"state,omitempty"`       // a saved login to load
}
