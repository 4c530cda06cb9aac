package port

import "context"

// The capabilities of a host that a policy needs.
const (
	CanManage = "managed"
	CanFence  = "fences"
)

// The operations behind a policy.
const (
	OpManaged   = "managed.get"    // the organisation's policy, as JSON text
	OpSetFences = "fences.set"     // takes a list of Fence
	OpAsk       = "approvals.show" // a notification about the held call Key; Value is its approval.Request
	OpUnask     = "approvals.clear"
	// OpDiscardDownload cancels the download Key, or removes its file if it is too late for that.
	OpDiscardDownload = "downloads.discard"
)

// Events about a policy.
const (
	ManagedChanged = "managed.changed"
	Answered       = "approval.answered" // by a notification's button; the body is an Answer
)

// Answer is what a person says to a held call.
type Answer struct {
	ID     string `json:"id" arg:"required"`
	Answer string `json:"answer" arg:"required" enum:"once always decline"`
}

// Fence keeps tabs, and their frames, from requesting documents of some sites. A domain covers its subdomains.
type Fence struct {
	Tabs    []int    `json:"tabIds"`
	Blocked []string `json:"blocked"`
	// Patterns match the addresses of further blocked sites, in RE2's syntax.
	Patterns []string `json:"patterns"`
	Only     []string `json:"only"` // if there are any, all other sites are blocked
	// Openers are the sites of pages that are being acted on. A tab that one of them opens is fenced before its id is known.
	Openers []string `json:"openers"`
}

// SetFences replaces all fences. They hold whether or not the debugger is attached.
func (p *Port) SetFences(ctx context.Context, fences []Fence) error {
	return p.request(ctx, operation(OpSetFences, fences), nil)
}
