package routine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/call"
	"pi-browser/core/download"
	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/routine/durable"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// check looks at the page before and after one step.
type check struct {
	*run
	step boundStep
	next string // the tool of the step after it
	// resumed says that a part of the step was done in an earlier call, so what was new then is not new now.
	resumed bool

	// mayClose is for the last step in a popup, which may have closed only after the reply when the routine was saved.
	mayClose bool

	heldBefore     []int          // the session's tabs
	downloadBefore int            // the number of its latest download
	textsBefore    []steplog.Text // if the step is to change them
	deadline       time.Time
}

func newCheck(r *run, index int) *check {
	c := &check{run: r, step: r.steps[index], resumed: r.Rest != nil && index == r.From-1}
	if index+1 < len(r.steps) {
		c.next = r.steps[index+1].Name()
	}
	usedLater := slices.ContainsFunc(r.steps[index+1:], func(s boundStep) bool { return s.Tab == c.step.Tab })
	c.mayClose = c.step.Tab != 0 && !usedLater
	// A step that waits for a popup may come after that has opened.
	if !c.resumed && c.step.Name() != "wait" {
		c.heldBefore = r.call.Session.Summary().Tabs
	}
	if entries := r.call.Downloads().Entries(); len(entries) > 0 && !c.resumed {
		c.downloadBefore = entries[len(entries)-1].Number
	}
	return c
}

// needs waits for what the step needs.
func (c *check) needs(ctx context.Context, p *call.PageCall) error {
	if c.resumed {
		return nil
	}
	if err := c.noteTexts(ctx, p); err != nil {
		return err
	}
	columnMoved := false // what the target matches then is no help
	err := p.Actor.Retry(ctx, func() error {
		for _, needed := range c.step.elements {
			unmet, err := needed.unmet(ctx, p)
			columnMoved = unmet != "" && strings.Contains(needed.target, "getByRole('columnheader'")
			if columnMoved {
				return action.NotReady(wire.NotFound, "The table's columns are not as they were: %s.", unmet)
			}
			if unmet != "" {
				return action.NotReady(wire.NotFound, "It goes by a place in the page, and %s.", unmet)
			}
			if err != nil {
				return err
			}
		}
		if c.step.focus == nil {
			return nil
		}
		focused, err := p.Actor.Focused(ctx)
		if label := steplog.Label(focused.Node); err == nil && !c.step.focus.Matches(label) {
			return action.NotReady(wire.NotFound, "Its keys are for %s, but the focus is on %s.", c.step.focus.shown, label)
		}
		return err
	})
	if wire.HasCode(err, wire.NotFound) && !columnMoved {
		return cmp.Or(c.ownTarget(ctx, p), err)
	}
	return err
}

// noteTexts keeps the page's texts if the step must change them, as one must whose expected texts all show already.
func (c *check) noteTexts(ctx context.Context, p *call.PageCall) error {
	expect := c.step.Expect
	staysInPage := len(c.step.shows) > 0 && !expect.Loads && expect.URL == ""
	if !expect.Changes && !staysInPage || p.Page.Dialog() != nil {
		return nil
	}
	doc, _, err := p.Actor.ReadAll(ctx, page.Everything)
	if err != nil {
		return err
	}
	texts := steplog.Texts(doc)
	isNew := func(p Pattern) bool {
		return !slices.ContainsFunc(texts, func(t steplog.Text) bool { return p.Matches(t.Value) })
	}
	if expect.Changes || !slices.ContainsFunc(c.step.shows, isNew) {
		c.textsBefore = texts
	}
	return nil
}

// countOf counts the texts that fit a pattern, other than captions.
func countOf(p Pattern, texts []steplog.Text) (count int) {
	for _, t := range texts {
		if t.Kind != steplog.Caption && p.Matches(t.Value) {
			count++
		}
	}
	return count
}

// ownTarget fails if the step's element is itself gone or ambiguous, which says more than a need that is not met.
func (c *check) ownTarget(ctx context.Context, p *call.PageCall) error {
	given := textArgument(steplog.Entry{Args: c.step.call.Args}, "target")
	if given == "" {
		return nil
	}
	target, _ := action.ParseTarget(given) // it has been bound
	found, err := p.Actor.Candidates(ctx, target)
	if err == nil && len(found) != 1 {
		_, err = p.Actor.One(ctx, target)
	}
	return err
}

// unmet says what the page has in place of the elements, or returns "".
func (needed neededElements) unmet(ctx context.Context, p *call.PageCall) (string, error) {
	target, _ := action.ParseTarget(needed.target) // it has been bound
	found, err := p.Actor.All(ctx, target)
	switch {
	case err != nil:
		return "", err
	case len(found) == 1 && needed.count == 0:
		return fmt.Sprintf("%s still matches %s", target, quote.String(found[0].SeenText(), 120)), nil
	case len(found) != needed.count:
		return fmt.Sprintf("%s matches %s in place of %d", target, wording.Count(len(found), "element"), needed.count), nil
	case needed.looks != nil && len(found) > 0 && !needed.looks.Matches(durable.Looks(found[0].Node)):
		return fmt.Sprintf("%s is %s in place of %s", target, durable.Looks(found[0].Node), needed.looks.shown), nil
	}
	return "", nil
}

func missing(format string, args ...any) error {
	return wire.Errorf(wire.OutcomeUnknown, "It was carried out, but "+format, args...)
}

// outcome waits for what the step expects.
func (c *check) outcome(ctx context.Context, step, reader *call.Call) (err error) {
	c.deadline = time.Now().Add(c.Patience)
	tab, from, outcome := step.Outcome()
	if outcome.Refused && !c.step.MayBeRefused {
		return missing("the server has refused one of its requests.")
	}
	popup, read := 0, call.PageRead{}
	defer func() { step.NoteLater(popup, read) }()
	if c.step.Expect.Popup != 0 {
		if popup, err = c.popup(ctx); err != nil {
			return err
		}
		c.tabs[c.step.Expect.Popup] = popup
		// The routine knows this page, though no reply has shown it.
		if err := reader.WithTab(ctx, c.on(popup), func(p *call.PageCall) error { return c.arrive(ctx, p) }); err != nil {
			return err
		}
	}
	if c.step.Expect.Download {
		if err := c.download(ctx, step); err != nil {
			return err
		}
	}
	isOpen := func() bool { return slices.Contains(c.call.Session.Summary().Tabs, tab) }
	switch {
	case c.step.Expect.Closes && !c.until(ctx, func() bool { return !isOpen() }):
		return cmp.Or(context.Cause(ctx), missing("the tab has not closed."))
	case c.step.Expect.Closes, tab == 0, c.step.Name() == "close_tab":
		return nil
	}
	err = reader.WithTab(ctx, c.on(tab), func(p *call.PageCall) (err error) {
		read, err = c.inPage(ctx, p, from)
		return err
	})
	isGone := errors.Is(err, page.ErrDetached) || !isOpen()
	switch {
	case err == nil, !isGone:
		return err
	case c.mayClose:
		return nil
	}
	return missing("the tab has closed.")
}

func (c *check) on(tab int) call.OnPage {
	return call.OnPage{TimeoutMs: new(int(c.Patience.Milliseconds())), OnTab: call.OnTab{TabID: tab}}
}

// until waits for a change in the session's downloads or tabs. It looks again several times a second.
func (c *check) until(ctx context.Context, holds func() bool) bool {
	held, _ := c.call.Downloads().Await(ctx, c.deadline, holds)
	return held
}

func (c *check) popup(ctx context.Context) (int, error) {
	var opened []int
	c.until(ctx, func() bool {
		opened = slices.DeleteFunc(c.call.Session.Summary().Tabs, func(id int) bool {
			return slices.Contains(c.heldBefore, id) || slices.Contains(c.tabs, id) && c.tabs[c.step.Expect.Popup] != id || id == c.currentTab()
		})
		return len(opened) > 0
	})
	if len(opened) != 1 {
		return 0, cmp.Or(context.Cause(ctx), missing("%d popups have opened in place of one.", len(opened)))
	}
	return opened[0], nil
}

func (c *check) currentTab() int {
	id, _, _ := c.call.Session.Current()
	return id
}

// download waits until a file has arrived, and has the step tell of it unless that has done so.
func (c *check) download(ctx context.Context, step *call.Call) error {
	log := c.call.Downloads()
	var e download.Entry
	if !c.until(ctx, func() bool {
		entries := log.Entries()
		if len(entries) > 0 {
			e = entries[len(entries)-1]
		}
		return e.Number > c.downloadBefore
	}) {
		return cmp.Or(context.Cause(ctx), missing("no download has begun."))
	}
	told := e.Stage >= download.Ended
	// One that is under way gets the longest time that any call may take.
	e, err := log.Follow(ctx, e, time.Now().Add(10*time.Minute), func(e download.Entry) { c.call.Progress("%s", call.DescribeDownload(e)) })
	if err != nil || e.State != port.Downloaded {
		return cmp.Or(err, missing("its file has not arrived. %s.", call.DescribeDownload(e)))
	}
	if e.Uncopied {
		told = false
		if e, _, err = step.CopyDownload(ctx, e, call.Saving{}); err != nil {
			return err
		}
	}
	if !told {
		step.SayDownload(e)
	}
	return nil
}

// arrive waits until the tab's page can be used, and counts it as one that has been shown.
func (c *check) arrive(ctx context.Context, p *call.PageCall) error {
	if err := p.Open(ctx); err != nil {
		return err
	}
	hasPage := func() bool { return p.Page.Loading().Pending == "" }
	if _, err := p.Page.Await(ctx, c.deadline, hasPage); err != nil {
		return err
	}
	if p.IsUnreported() {
		if _, err := p.Page.AwaitUsable(ctx, time.Now().Add(c.Patience)); err != nil {
			return err
		}
	}
	_, err := p.ReportPage(ctx, action.Outcome{})
	return err
}

// inPage checks what the step expects of its own tab. It returns the last read that this took, if any.
func (c *check) inPage(ctx context.Context, p *call.PageCall, from steplog.Page) (read call.PageRead, err error) {
	if err := p.Attach(ctx); err != nil {
		return read, err
	}
	if c.step.dialog != nil || p.Page.Dialog() != nil {
		return read, c.dialog(ctx, p)
	}
	if err := c.address(ctx, p, from); err != nil {
		return read, err
	}
	if err := c.arrive(ctx, p); err != nil || len(c.step.shows)+len(c.step.gone)+len(c.step.after)+len(c.textsBefore) == 0 {
		return read, err
	}
	p.Actor.Deadline = c.deadline
	err = p.Actor.Retry(ctx, func() (err error) {
		if err := c.elements(ctx, p); err != nil {
			return err
		}
		if read.Doc, read.DocumentID, err = p.Actor.ReadAll(ctx, page.Everything); err != nil {
			return err
		}
		return c.texts(steplog.Texts(read.Doc))
	})
	if err != nil {
		return read, err
	}
	return read, c.arrive(ctx, p) // the texts may be those of a further page
}

func (c *check) dialog(ctx context.Context, p *call.PageCall) error {
	_, err := p.Page.Await(ctx, c.deadline, func() bool { return p.Page.Dialog() != nil })
	switch open, expected := p.Page.Dialog(), c.step.dialog; {
	case open == nil:
		return cmp.Or(err, missing("the page has opened no dialog %s.", expected))
	case expected == nil && c.next != "dialog" && c.next != "wait":
		return missing("the page has opened its %s, which the routine does not expect.", open)
	case expected != nil && !expected.Matches(open.Summary()):
		return missing("the page has opened its %s in place of %s.", open, expected)
	}
	return nil
}

func (c *check) address(ctx context.Context, p *call.PageCall, from steplog.Page) error {
	loads, url := c.step.Expect.Loads && !c.resumed, c.step.url
	if !loads && url == nil {
		return nil
	}
	hasLoaded := func() bool { return !loads || p.Page.Loading().Document != from.Document }
	isThere := func() bool { return url == nil || url.Matches(Location(p.Page.Loading().URL)) }
	if _, err := p.Page.Await(ctx, c.deadline, func() bool { return hasLoaded() && isThere() }); err != nil {
		return err
	}
	switch now := p.Page.Loading(); {
	case !hasLoaded():
		return missing("the tab has loaded no new page.")
	case !isThere():
		return missing("the tab is at %s in place of %s.%s", quote.URL(now.URL), url, alertsIn(ctx, p))
	case now.Status >= 400:
		return missing("%s has answered with HTTP %d.", quote.URL(now.URL), now.Status)
	}
	return nil
}

func (c *check) elements(ctx context.Context, p *call.PageCall) error {
	for _, expected := range c.step.after {
		unmet, err := expected.unmet(ctx, p)
		if unmet != "" {
			return action.Obstacle{Explain: func(context.Context) error { return missing("%s.", unmet) }}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *check) texts(shown []steplog.Text) error {
	shows := func(p Pattern) bool {
		return slices.ContainsFunc(shown, func(t steplog.Text) bool { return p.Matches(t.Value) })
	}
	for _, p := range c.step.shows {
		if !shows(p) {
			return action.Obstacle{Explain: func(context.Context) error { return missing("the page does not show %s.%s", p, nearTexts(p, shown)) }}
		}
		if before := countOf(p, c.textsBefore); c.step.Expect.Changes && before > 0 && countOf(p, shown) <= before {
			return action.Obstacle{Explain: func(context.Context) error { return missing("the page shows %s no more often than before.", p) }}
		}
	}
	if i := slices.IndexFunc(c.step.gone, shows); i >= 0 {
		return action.Obstacle{Explain: func(context.Context) error { return missing("the page still shows %s.", c.step.gone[i]) }}
	}
	if c.textsBefore != nil && slices.Equal(c.textsBefore, shown) {
		return action.Obstacle{Explain: func(context.Context) error { return missing("the page reads as before.") }}
	}
	return nil
}
