package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/wire"
)

// stop is the gate's error: a refusal, or questions. It gathers what a hold needs on its way out of the call, and has no effect until then.
type stop struct {
	approval.Hold
	refusal *policy.Finding
	// after tells what had been done by then, if anything had.
	after  string
	step   string // of a batch
	landed bool   // it is about the page that the call has led to
}

func stopIn(err error) *stop {
	s, _ := errors.AsType[*stop](err)
	return s
}

func (s *stop) Error() string { return s.Unwrap().Error() }

// Unwrap gives the stop a code.
func (s *stop) Unwrap() error {
	if s.refusal != nil {
		return wire.Errorf(wire.Denied, "%s.", s.reasons())
	}
	return wire.Errorf(wire.ConfirmationRequired, "Approval is needed: %s.", s.reasons())
}

func detailed(err error, detail string) error {
	if s := stopIn(err); s != nil {
		s.Detail = detail
	}
	return err
}

// joinStops returns the first error that no approval would mend or, without one, all the questions as one stop.
func joinStops(errs []error) error {
	var all *stop
	for _, err := range errs {
		switch s := stopIn(err); {
		case err == nil:
		case s == nil || s.refusal != nil:
			return err
		case all == nil:
			all = s
		default:
			if all.Questions = append(all.Questions, s.Questions...); len(all.Detail) < 400 && !strings.Contains(all.Detail, s.Detail) {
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
func (s *stop) finding() policy.Finding {
	if s.refusal != nil {
		return *s.refusal
	}
	gravest := slices.MinFunc(s.Questions, func(a, b approval.Question) int {
		return slices.Index(gravity, a.Reason) - slices.Index(gravity, b.Reason)
	}).Finding
	gravest.Always = !slices.ContainsFunc(s.Questions, func(q approval.Question) bool { return !q.Always || q.Site != gravest.Site })
	return gravest
}

func (s *stop) reasons() string {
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

var sources = map[policy.Source]string{policy.ByOrganisation: "The organisation's policy", policy.ByUser: "The user", policy.ByFile: "This session's action policy"}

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
	return map[Category]string{
		policy.Purchase: "a purchase", policy.PaymentInput: "input to a payment field", policy.PasswordInput: "input to a password field", policy.Download: "a download",
	}[f.Category] + on
}

// conclude records a refusal, or holds the call and asks. Any other error stands.
func (c *call) conclude(err error) error {
	s := stopIn(err)
	if s == nil {
		return err
	}
	s.Session, s.Client, s.Finding = c.session.ID, c.frame.Client, s.finding()
	done := cmp.Or(s.after, "Nothing was done.")
	if s.step != "" {
		done = cmp.Or(s.after, "It and the later steps were not run.")
	}
	if s.refusal != nil {
		c.keeper.Guard.Refuse(s.Request)
		return wire.Errorf(wire.Denied, "%s%s. %s Do not work around it; tell the user.", s.step, s.reasons(), done)
	}
	if s.Wording = s.Tool; s.Detail != "" {
		s.Wording += " " + s.MaskedDetail()
	}
	s.Wording += " (" + s.reasons() + ")"
	h, approved := c.keeper.Guard.Hold(&s.Hold)
	return c.heldError(h, approved, s.step+s.Error()+" "+done)
}

func (c *call) heldError(h *approval.Hold, approved bool, cause string) error {
	held := wire.Held{ID: h.ID, Reason: h.Reason, Site: h.Site, Question: h.Wording, Approver: wire.ApproverUser}
	if !h.Managed() {
		if held.Answers = []string{wire.AnswerOnce, wire.AnswerDecline}; h.Always {
			held.Answers = slices.Insert(held.Answers, 1, wire.AnswerAlways)
		}
	}
	next := "The user is being asked in the browser; %s waits for the answer and runs it."
	if approved {
		next = "The user has approved it; %s runs it."
	} else if c.keeper.Host.ExtensionID == "" {
		held.Approver, next = wire.ApproverCaller, "Ask the user; if they agree, %s runs it."
	}
	how := fmt.Sprintf(`browser_confirm {"id": %q}`, h.ID)
	if c.frame.Client == wire.ClientCLI {
		how = "`pi-browser confirm " + h.ID + "`"
	}
	return &wire.Error{Code: wire.ConfirmationRequired, Held: held, Message: cause + " " + fmt.Sprintf(next, how)}
}
