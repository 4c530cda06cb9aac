package wire

import (
	"bytes"
	"errors"
	"fmt"
)

// Reply is the answer to a call. The model reads Text; programs read the rest.
type Reply struct {
	OK    bool     `json:"ok"`
	Text  string   `json:"text"`
	Data  RawJSON  `json:"data,omitzero"`
	Files []string `json:"files,omitempty"`
	Tab   *Tab     `json:"tab,omitzero"`
	Error *Error   `json:"error,omitzero"`

	Trace []TraceEntry `json:"trace,omitempty"`

	ImageType string `json:"imageType,omitempty"`
	Image     []byte `json:"-"` // travels as the frame's Blob

	// Activate names the tools that a client with lazy tools should now offer.
	// ResetTools asks it to go back to the entry tools.
	Activate   []string `json:"activate,omitempty"`
	ResetTools bool     `json:"resetTools,omitzero"`
}

// TraceEntry is one line of a call's trace: the start of a step, a request to the browser, or a note. Times are in microseconds.
type TraceEntry struct {
	At      int64  `json:"atUs"` // since the call began
	Step    string `json:"step"`
	Request string `json:"request,omitempty"`
	Took    int64  `json:"tookUs,omitzero"`
	Note    string `json:"note,omitempty"`
}

// Tab is a tab as replies show it.
type Tab struct {
	BrowserID       string `json:"browserId"`
	WindowID        int    `json:"windowId"`
	TabID           int    `json:"tabId"`
	TargetID        string `json:"targetId"`
	Title           string `json:"title"`
	URL             string `json:"url"`
	SnapshotVersion int    `json:"snapshotVersion"`
	Owner           string `json:"owner"`
	SessionID       string `json:"sessionId,omitempty"`
	SessionName     string `json:"sessionName,omitempty"`
	SessionRunning  *bool  `json:"sessionRunning,omitzero"`
	GroupID         int    `json:"groupId,omitzero"`
	Active          bool   `json:"active,omitzero"`
	Current         bool   `json:"current,omitzero"`
	Mark            string `json:"mark,omitempty"`
}

// Tidied is the data of a reply to tidying: tab ids. The relay adds up those of several browsers.
type Tidied struct {
	Closed   []int `json:"closed"`
	Kept     []int `json:"kept"`
	Released []int `json:"released"`
	// Notes are for the user, such as where a video that was still recording went.
	Notes []string `json:"notes,omitempty"`
}

// Texts that a core answers with, and that the relay gives for a session that has used no browser.
const (
	NothingToTidy = "No tabs to tidy."
	NotPaused     = "The session was not paused."
)

// Failure is the reply to a call that ended in err.
func Failure(err error) Reply {
	cause := AsError(err)
	return Reply{Text: string(cause.Code) + ": " + cause.Message, Error: cause}
}

// Failed reports whether the reply is a failure of that kind.
func (r Reply) Failed(code Code) bool { return !r.OK && r.Error.Code == code }

// Frame wraps the reply as the answer to call id.
func (r Reply) Frame(id uint64) Frame {
	return Frame{Kind: KindReply, ID: id, Body: JSON(r), Blob: r.Image}
}

// Reply unwraps a reply frame. A reply that is not OK always has an Error.
func (f Frame) Reply() Reply {
	var r Reply
	if err := ParseJSON(f.Body, &r); err != nil {
		return Failure(fmt.Errorf("malformed reply: %w", err))
	}
	if !r.OK && r.Error == nil {
		return Failure(errors.New("malformed reply: it has neither a result nor an error"))
	}
	r.Image = f.Blob
	return r
}

// IsFailure tells, without decoding it, whether a core's reply frame holds a failure.
func IsFailure(reply Frame) bool { return bytes.HasPrefix(reply.Body, []byte(`{"ok":false`)) }
