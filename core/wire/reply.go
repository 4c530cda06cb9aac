package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
)

// Code names a kind of failure.
type Code string

// The codes of failed replies. docs/pages.md says what each means.
const (
	InvalidArgument  Code = "INVALID_ARGUMENT"
	NotFound         Code = "NOT_FOUND"
	Ambiguous        Code = "AMBIGUOUS"
	NotActionable    Code = "NOT_ACTIONABLE"
	StaleRef         Code = "STALE_REF"
	StaleTab         Code = "STALE_TAB"
	NoTab            Code = "NO_TAB"
	NotOwner         Code = "NOT_OWNER"
	DialogOpen       Code = "DIALOG_OPEN"
	HandedOff        Code = "HANDED_OFF"
	NavigationFailed Code = "NAVIGATION_FAILED"
	ScriptError      Code = "SCRIPT_ERROR"
	CDPError         Code = "CDP_ERROR"
	NoBrowser        Code = "NO_BROWSER"
	BrowserAmbiguous Code = "BROWSER_AMBIGUOUS"
	Timeout          Code = "TIMEOUT"
	Cancelled        Code = "CANCELLED"
	OutcomeUnknown   Code = "OUTCOME_UNKNOWN"
	Denied           Code = "DENIED"
	Unsupported      Code = "UNSUPPORTED"
	TooLarge         Code = "TOO_LARGE"
	Internal         Code = "INTERNAL"

	ConfirmationRequired Code = "CONFIRMATION_REQUIRED"
)

// Error is a failure that an agent can act on: Message gives the cause and the next step.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`

	Held
}

// Held is set in a ConfirmationRequired error.
type Held struct {
	ID       string `json:"id,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Site     string `json:"site,omitempty"`
	Question string `json:"question,omitempty"` // for a person
	// Approver is who can let the call run.
	Approver string `json:"approver,omitempty"`
	// Answers are those that a person at a terminal may give: none if the organisation asks.
	Answers []string `json:"answers,omitempty"`
}

// The approvers.
const (
	ApproverUser   = "user"   // in the extension
	ApproverCaller = "caller" // by confirming, in a browser without the extension
)

// The answers to a held call.
const (
	AnswerOnce    = "once"
	AnswerAlways  = "always"
	AnswerDecline = "decline"
)

func (e *Error) Error() string { return e.Message }

// Errorf returns an *Error.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// codedError is an error of another type that knows its code.
type codedError interface {
	error
	Code() Code
}

// AsError gives any error a code.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if coded, ok := errors.AsType[codedError](err); ok {
		return &Error{Code: coded.Code(), Message: err.Error()}
	}
	switch {
	case errors.Is(err, context.Canceled):
		return &Error{Code: Cancelled, Message: "The call was cancelled. What it had already done stays done."}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Code: Timeout, Message: "The browser did not answer in time."}
	}
	return &Error{Code: Internal, Message: err.Error()}
}

// HasCode reports whether err is a failure of that kind.
func HasCode(err error, code Code) bool {
	return err != nil && AsError(err).Code == code
}

// Reply is the answer to a call. The model reads Text; programs read the rest.
type Reply struct {
	OK    bool     `json:"ok"`
	Text  string   `json:"text"`
	Data  RawJSON  `json:"data,omitzero"`
	Files []string `json:"files,omitempty"`
	Tab   *Tab     `json:"tab,omitzero"`
	Error *Error   `json:"error,omitzero"`

	ImageType string `json:"imageType,omitempty"`
	Image     []byte `json:"-"` // travels as the frame's Blob

	// Activate names the tools that a client with lazy tools should now offer.
	// ResetTools asks it to go back to the entry tools.
	Activate   []string `json:"activate,omitempty"`
	ResetTools bool     `json:"resetTools,omitzero"`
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

// Failure is the reply to a call that ended in err.
func Failure(err error) Reply {
	cause := AsError(err)
	return Reply{Text: string(cause.Code) + ": " + cause.Message, Error: cause}
}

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

// ArgumentsTooLarge is the error for arguments of that many bytes.
func ArgumentsTooLarge(size int) error {
	return Errorf(TooLarge, "The arguments take %d bytes; the limit is %d.", size, MaxArguments)
}

// LinkBroke is the error for a call that was sent and never answered. Such a call is not sent again.
func LinkBroke(peer string) error {
	return Errorf(OutcomeUnknown, "The link to the %s broke during the call, so it may or may not have taken effect. Look at the page before you retry.", peer)
}
