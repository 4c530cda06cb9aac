package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/port"
	"pi-browser/core/session"
	"pi-browser/core/wire"
)

// Stop is the gate's error: a refusal, or questions. It gathers what a hold needs on its way out of the call, and has no effect until then.
type Stop struct {
	approval.Hold
	refusal *policy.Finding
	// After tells what had been done by then, if anything had.
	After  string
	Step   string // of a batch
	landed bool   // it is about the page that the call has led to
}

// StopIn returns the Stop that err is, or nil.
func StopIn(err error) *Stop {
	s, _ := errors.AsType[*Stop](err)
	return s
}

// IsRefusal reports whether no approval would let the call through.
func (s *Stop) IsRefusal() bool { return s.refusal != nil }

// GoOnWith says which call is left to make, if err stopped one that is partly done.
func GoOnWith(err error, done, tool string, args any) error {
	s := StopIn(err)
	if s == nil || s.Call.Tool != "" {
		return err
	}
	s.Call, s.After = approval.Call{Tool: tool, Args: wire.JSON(args)}, done
	return s
}

func (s *Stop) Error() string { return s.Unwrap().Error() }

// Unwrap gives the stop a code.
func (s *Stop) Unwrap() error {
	if s.refusal != nil {
		return wire.Errorf(wire.Denied, "%s.", s.reasons())
	}
	return wire.Errorf(wire.ConfirmationRequired, "Approval is needed: %s.", s.reasons())
}

func detailed(err error, detail string) error {
	if s := StopIn(err); s != nil {
		s.Detail = detail
	}
	return err
}

// Join returns the first error that no approval would mend or, without one, all the questions as one stop.
func Join(errs []error) error {
	var all *Stop
	for _, err := range errs {
		switch s := StopIn(err); {
		case err == nil:
		case s == nil || s.refusal != nil:
			return err
		case all == nil:
			all = s
		default:
			all.Questions = append(all.Questions, s.Questions...)
			if len(all.Detail) < 400 && !strings.Contains(all.Detail, s.Detail) {
				all.Detail += ", " + s.Detail
			}
		}
	}
	if all == nil {
		return nil
	}
	return all
}

// gravity lists the reasons of questions, with first the one that a person most needs to hear.
var gravity = []string{
	string(policy.Purchase), string(policy.PaymentInput), string(policy.PasswordInput), policy.SensitiveSite, policy.ListedSite,
	string(policy.Download), policy.OfCategory, policy.FirstVisit,
}

// finding stands for all that stopped the call.
func (s *Stop) finding() policy.Finding {
	if s.refusal != nil {
		return *s.refusal
	}
	gravest := slices.MinFunc(s.Questions, func(a, b approval.Question) int {
		return slices.Index(gravity, a.Reason) - slices.Index(gravity, b.Reason)
	}).Finding
	gravest.Always = !slices.ContainsFunc(s.Questions, func(q approval.Question) bool { return !q.Always || q.Site != gravest.Site })
	return gravest
}

func (s *Stop) reasons() string {
	if s.refusal != nil {
		return refusalText(*s.refusal)
	}
	var texts []string
	for _, q := range s.Questions {
		if text := questionText(q.Finding); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "; ")
}

var sources = map[policy.Source]string{
	policy.ByOrganisation: "The organisation's policy", policy.ByUser: "The user", policy.ByFile: "This session's action policy",
}

func siteName(site string) string {
	return cmp.Or(map[string]string{policy.LocalFiles: "local files", policy.InlineData: "data URLs"}[site], site)
}

func refusalText(f policy.Finding) string {
	switch f.Reason {
	case policy.BlockedSite:
		return fmt.Sprintf("%s blocks %s", sources[f.Source], siteName(f.Site))
	case policy.UnlistedSite:
		return fmt.Sprintf("%s allows only some sites, and not %s", sources[f.Source], siteName(f.Site))
	}
	return fmt.Sprintf("%s denies the category %s", sources[f.Source], f.Category)
}

func questionText(f policy.Finding) string {
	site, on := siteName(f.Site), ""
	if site != "" {
		on = " on " + site
	}
	switch f.Reason {
	case policy.SensitiveSite:
		return site + " is a sensitive site"
	case policy.ListedSite:
		return strings.ToLower(sources[f.Source]) + " asks first" + on
	case policy.FirstVisit:
		return fmt.Sprintf("%s is a new site, where the category %s asks first", site, f.Category)
	case policy.OfCategory:
		return fmt.Sprintf("the category %s asks first%s", f.Category, on)
	}
	return map[policy.Category]string{
		policy.Purchase: "a purchase", policy.PaymentInput: "input to a payment field",
		policy.PasswordInput: "input to a password field", policy.Download: "a download",
	}[f.Category] + on
}

// Hold records a refusal, or holds the call and asks. It returns the call's error.
func Hold(ctx context.Context, browser *session.Browser, caller wire.Envelope, s *Stop) error {
	s.Session, s.Client, s.Finding = caller.Session, caller.Client, s.finding()
	done := cmp.Or(s.After, "Nothing was done.")
	if s.Step != "" {
		done = cmp.Or(s.After, "It and the later steps were not run.")
	}
	if s.refusal != nil {
		browser.Approvals.Refuse(s.Request)
		return wire.Errorf(wire.Denied, "%s%s. %s Do not work around it; tell the user.", s.Step, s.reasons(), done)
	}
	s.Wording = strings.TrimSpace(s.Tool+" "+s.MaskedDetail()) + " (" + s.reasons() + ")"
	h, approved := browser.Approvals.Hold(&s.Hold)
	if h.Tab != 0 { // it may have closed before there was a hold to go with it
		if tab, err := browser.Port.Tab(ctx, h.Tab); tab == nil && err == nil {
			browser.Approvals.ForgetClosed(h.Tab)
		}
	}
	return HeldError(browser.Host, caller, h, approved, s.Step+s.Error()+" "+done)
}

// HeldError is the error of a held call. It says how to go on.
func HeldError(host port.Host, caller wire.Envelope, h *approval.Hold, approved bool, cause string) error {
	held := wire.Held{ID: h.ID, Reason: h.Reason, Site: h.Site, Question: h.Wording, Approver: wire.ApproverUser}
	if !h.Managed() {
		held.Answers = []string{wire.AnswerOnce, wire.AnswerDecline}
		if h.Always {
			held.Answers = slices.Insert(held.Answers, 1, wire.AnswerAlways)
		}
	}
	next := "The user is being asked in the browser; %s waits for the answer and runs it."
	if approved {
		next = "The user has approved it; %s runs it."
	} else if host.ExtensionID == "" {
		held.Approver, next = wire.ApproverCaller, "Ask the user; if they agree, %s runs it."
	}
	how := fmt.Sprintf(`browser_confirm {"id": %q}`, h.ID)
	if caller.Client == wire.ClientCLI {
		how = "`pi-browser confirm " + h.ID + "`"
	}
	return &wire.Error{Code: wire.ConfirmationRequired, Held: held, Message: cause + " " + fmt.Sprintf(next, how)}
}
