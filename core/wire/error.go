package wire

import (
	"context"
	"errors"
	"fmt"
)

// Code names a kind of failure.
type Code string

// The codes of failed replies. docs/reference/replies.md says what each means.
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

// ArgumentsTooLarge is the error for arguments of that many bytes.
func ArgumentsTooLarge(size int) error {
	return Errorf(TooLarge, "The arguments take %d bytes; the limit is %d.", size, MaxArguments)
}

// ErrPolicyTooLarge is the error for an action policy of over MaxPolicy bytes.
var ErrPolicyTooLarge = Errorf(TooLarge, "The action policy has more than %d bytes, which is the limit.", MaxPolicy)

// LinkBroke is the error for a call that was sent and never answered. Such a call is not sent again.
func LinkBroke(peer string) error {
	return Errorf(OutcomeUnknown,
		"The link to the %s broke during the call, so it may or may not have taken effect. Look at the page before you retry.", peer)
}

// Recover returns run with a panic turned into an INTERNAL error. A panic on any
// goroutine ends the whole program, so each that works on a call's or a page's data needs one.
func Recover(run func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = Errorf(Internal, "pi-browser failed on this call: %v. Other calls are not affected.", cause)
			}
		}()
		return run()
	}
}
