package call

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/download"
	"pi-browser/core/page"
	"pi-browser/core/policy/gate"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// How long a reply waits for a popup's server to answer, which shows whether it is a page or a file.
const popupAnswerBound = 1500 * time.Millisecond

// reportEffects ends an action. It tells of popups, downloads and file choosers, and reports whether there were any.
func (p *PageCall) reportEffects(ctx context.Context) bool {
	effects := p.Page.Effects()
	popups := p.AnnouncePopups(ctx, effects.Popups)
	downloads := p.reportDownloads(ctx)
	p.noteOutcome(func(o *steplog.Outcome) { o.Download = downloads > 0 })
	if effects.FileChooser {
		p.SayChooser()
	}
	if effects.WindowsAsked > 0 && popups+downloads == 0 {
		p.Say("The page asked for a new window, but none stayed open%s.", wording.When(p.Tab.Record().Claimed, ", or it counts as the user's"))
	}
	handedOver := isForAnotherProgram(effects.Requested)
	if handedOver {
		p.Say("The page asked for %s, which is for another program. What came of that cannot be seen from here.", quote.URL(effects.Requested))
	}
	return effects.WindowsAsked+len(effects.Popups)+downloads > 0 || effects.FileChooser || handedOver
}

var browsersSchemes = strings.Fields("http https about blob data file filesystem javascript view-source chrome chrome-extension edge")

func isForAnotherProgram(address string) bool {
	scheme, _, found := strings.Cut(address, ":")
	return found && !slices.Contains(browsersSchemes, scheme)
}

// SayChooser tells that the page waits for a file.
func (p *PageCall) SayChooser() {
	p.Say("The page asked for a file. Its chooser was not shown to the user; answer it with browser_upload and no target.")
}

// AnnouncePopups returns how many it told of. One that has closed again, or is about to since it only led to a file, is no news.
func (p *PageCall) AnnouncePopups(ctx context.Context, ids []int) (told int) {
	log, deadline := p.Downloads(), time.Now().Add(popupAnswerBound)
	for _, id := range ids {
		onlyFile := false
		_, _ = log.Await(ctx, deadline, func() bool { // a call that was cancelled has no reply to spoil
			tab, _ := p.Browser.Port.Tab(ctx, id)
			unanswered := tab != nil && tab.Title == ""
			onlyFile = unanswered && slices.ContainsFunc(log.Entries(), func(e download.Entry) bool { return e.Tab == id })
			return !unanswered || onlyFile
		})
		if popup, _ := p.Session.View(ctx, id); popup != nil && !onlyFile {
			told++
			if p.sayBlockedPopup(ctx, id) {
				continue
			}
			p.noteOutcome(func(o *steplog.Outcome) { o.Popup = id })
			p.Say("A popup opened; browser_select_tab goes to it:")
			p.Show(p.Session.Row(*popup))
		}
	}
	return told
}

// sayBlockedPopup reports whether the rules have stopped a popup. If so, it says that and records the refusal.
func (p *PageCall) sayBlockedPopup(ctx context.Context, id int) bool {
	if p.Gate == nil {
		return false
	}
	tab, _ := p.Browser.Port.Tab(ctx, id)
	if tab == nil {
		return false
	}
	stop := p.Gate.RefusePopup(id, cmp.Or(tab.PendingURL, tab.URL))
	if stop != nil {
		p.Say("The page's popup was stopped. %v", gate.Hold(ctx, p.Browser, p.Frame.Envelope, stop))
	}
	return stop != nil
}

// SayDialog tells of the open dialog, if there is one.
func (p *PageCall) SayDialog() {
	if open := p.Page.Dialog(); open != nil {
		p.Say("The page opened its %s. %s", open, open.Advice())
		p.SetValue(open)
	}
}

// closeOwnPrint closes a print dialog that an action opened, once the agent goes on without it. One in front may be in use.
func (p *PageCall) closeOwnPrint(ctx context.Context) error {
	open := p.Page.Dialog()
	if !open.IsPrint() || !open.ByAction || p.AboutDialog {
		return nil
	}
	if tab, err := p.Browser.Port.Tab(ctx, p.Tab.ID); tab == nil || tab.Active {
		return err
	}
	if err := p.Page.Answer(ctx, open, false, ""); err != nil {
		return err
	}
	p.Say("Closed the print dialog.")
	return nil
}

// ReportDetach tells of a tab that was lost to the debugger after an action. Any other error stands.
func (p *PageCall) ReportDetach(ctx context.Context, err error) error {
	if !errors.Is(err, page.ErrDetached) {
		return err
	}
	fate, err := p.Tab.Fate(ctx)
	switch {
	case err != nil:
		return err
	case fate == session.Closed:
		p.Say("The tab has closed.")
		p.noteOutcome(func(o *steplog.Outcome) { o.Closed = true })
		p.SayCurrent(ctx)
		return nil
	case fate == session.Discarded:
		p.Say("The browser discarded the tab to save memory. It has a new id, and loads again when it is next used.")
		p.SayCurrent(ctx)
		return nil
	}
	if err := p.Open(ctx); err != nil {
		p.Say("The tab cannot be read now. %v", err)
		return nil
	}
	return p.ShowPage(ctx)
}

// explainingHalt names the request that a silent page may be waiting for. A synchronous one halts it, also while the browser asks for a password.
func explainingHalt(work func(*PageCall) error) func(*PageCall) error {
	return func(p *PageCall) error {
		err := work(p)
		if p.Page == nil || !errors.Is(err, page.ErrUnresponsive) && !errors.Is(err, action.ErrStuckOnInput) {
			return err
		}
		if r, found := p.Page.LatestOpenXHR(); found {
			p.Say("It may be waiting for %s %s, which has had no answer. "+
				"If the browser is asking the user for a name and password, browser_request_manual_handoff lets them answer.",
				quote.Line(r.Method), quote.URL(r.URL))
		}
		return err
	}
}

// explainCrash keeps a crash after input was sent from being taken for a sign that nothing happened.
func (p *PageCall) explainCrash(err error) error {
	if p.Actor.Began() && errors.Is(err, page.ErrCrashed) {
		return wire.Errorf(wire.OutcomeUnknown, "The tab crashed during the action, which may or may not have taken effect. "+
			"Bring it back with browser_reload, and look before you retry.")
	}
	return err
}
