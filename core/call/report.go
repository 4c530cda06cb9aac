package call

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/page"
	"pi-browser/core/policy"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

const diffBudget = 3000

// isUnchanged reports, without reading it again, whether a large page surely looks as it did at an earlier read.
func (p *PageCall) isUnchanged(ctx context.Context, shown snapshot.Baseline, outcome action.Outcome) bool {
	loading := p.Page.Loading()
	if !outcome.Quiet || p.Scrolled || !shown.Large || shown.Changes != outcome.Changes || shown.Document != loading.Document || shown.URL != loading.URL {
		return false
	}
	probe, err := p.Page.Probe(ctx)
	if err != nil {
		return false
	}
	same, _ := probe.LooksAsRead(ctx, shown.Reading) // a page that cannot say does not pass for unchanged
	return same
}

// What a page shows while it is still working. Among many new lines, as of a menu, some word is bound to end in "ing".
var (
	busySigns = regexp.MustCompile(`(?i)(…|\.\.\.|中)"?$|^(status|alert): \w+ing\b|\[(busy|spinning)\]|progressbar`)
	busyWords = regexp.MustCompile(`(?i)\b(\w+ing|wait)\b[^a-z]*$|^\w+ing\b`)
)

const fewLines = 12

func (p *PageCall) looksBusy(ctx context.Context) (busy action.Busy) {
	read, err := p.ReadPage(ctx)
	p.lastRead = read
	if err != nil {
		return action.NotBusy
	}
	diff := p.Tab.Shown.Diff(read.Lines, read.Doc)
	if diff.Empty() {
		return action.AsBefore
	}
	added := diff.Added()
	for _, line := range added {
		text := strings.TrimPrefix(strings.Replace(line.Bare(), " [disabled]", "", 1), "heading")
		switch {
		case len(line.Text) >= 120, strings.HasSuffix(line.Text, "?"): // as in "Deleting this cannot be undone. Go on?"
		case busySigns.MatchString(text), len(added) <= fewLines && busyWords.MatchString(text):
			return action.SaysBusy
		case strings.Contains(line.Text, "[disabled]"):
			busy = action.MaybeBusy
		}
	}
	return busy
}

// ReportAction waits for what the action started, and tells what came of it.
func (p *PageCall) ReportAction(ctx context.Context) error {
	busy := func() action.Busy { return p.looksBusy(ctx) }
	outcome, err := p.Actor.Finish(ctx, time.Now().Add(max(p.Args.Timeout(NavigationTimeout), MinAnswerTime)), busy)
	var refusal error // the page did not keep the input, but may have acted on it
	if err == nil && p.AfterSettling != nil {
		if err = p.AfterSettling(); wire.HasCode(err, wire.NotActionable) {
			refusal, err = err, nil
		}
	}
	if errors.Is(err, page.ErrDetached) {
		outcome.Notes = nil // they speak of a page that is gone
	}
	p.noteOutcome(func(o *steplog.Outcome) { o.Refused = o.Refused || outcome.Refused })
	for _, note := range outcome.Notes {
		p.Say("%s", note)
	}
	eventful := p.reportEffects(ctx)
	if err != nil {
		return p.ReportDetach(ctx, err)
	}
	appearance, pictures := p.Tab.Shown.StyleChecksum, p.Tab.Shown.PictureChecksum
	changed, err := p.ReportPage(ctx, outcome)
	switch {
	case err != nil:
		return cmp.Or(p.ReportDetach(ctx, err), refusal)
	case refusal != nil:
		return refusal
	case !changed && !eventful && outcome.Unconfirmed:
		return wire.Errorf(wire.NotActionable, "The input was sent, but there is no sign that it took effect.")
	case changed, eventful, len(outcome.Notes) > 0, p.InBatch(), p.AfterSettling != nil:
		return nil
	case p.Tab.Shown.HasCanvas():
		p.Say("[The page reads as before, but only a screenshot shows what is on its canvas]")
	case p.Tab.Shown.PictureChecksum != pictures && !p.Tab.Shown.Near:
		p.Say("[The page reads as before, but it has another picture; a screenshot shows it]")
	case p.Tab.Shown.StyleChecksum != appearance && !p.Tab.Shown.Near:
		p.Say("[The page reads as before, but an icon, a colour, a size or a place may differ]")
	default:
		p.Say("[No change %s]", wording.Either(p.Tab.Shown.Near, "near the view", "on the page"))
	}
	if p.Page.Work().Sockets.Sent {
		p.Say("[It sent a message on a WebSocket, whose result may yet come]")
	}
	// Some pages show what came of it only when they next poll.
	if written := p.Page.Work().Written; len(written) > 0 {
		p.Say("[It sent %s %s: HTTP %d]", quote.Line(written[0].Method), quote.URL(written[0].URL), written[0].Status)
	}
	return nil
}

// ReportPage tells what the page shows now, and reports whether that is news.
func (p *PageCall) ReportPage(ctx context.Context, outcome action.Outcome) (bool, error) {
	loading, shown := p.Page.Loading(), p.Tab.Shown
	switch {
	case p.Page.Dialog() != nil:
		p.SayDialog()
		return true, nil
	case loading.Pending != "":
		p.Say("The tab is still loading %s; browser_wait {\"loadState\": \"load\"} waits for it.", quote.URL(loading.Pending))
		return true, nil
	case p.InBatch():
		if p.TabGate != nil {
			if err := p.TabGate.Shows(policy.SiteOf(loading.URL), true); err != nil {
				return true, err
			}
		}
		p.batch.tabID = p.Tab.ID
		if p.IsUnreported() {
			p.Say("Loaded %s.", quote.URL(loading.URL))
			p.Tab.Reported(loading.Document)
			return true, nil
		}
		return !outcome.Unconfirmed || outcome.Changes != shown.Changes, nil
	case p.isUnchanged(ctx, shown, outcome):
		return false, nil
	case p.lastRead.Doc != nil && p.isUnchanged(ctx, p.lastRead.baseline(), outcome):
		return p.showDiff(p.lastRead, diffBudget), nil
	}
	if p.Scrolled {
		return true, p.showView(ctx)
	}
	changed, err := p.ShowChanges(ctx, diffBudget)
	if page.Blocked(err) {
		return p.ReportPage(ctx, outcome)
	}
	return changed, err
}
