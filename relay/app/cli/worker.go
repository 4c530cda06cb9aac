package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"pi-browser/core/routine"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/each"
)

// worker runs routines in a session, and tidies up after them. It is an each.Worker.
type worker struct {
	caller
	progress *progressLine
	args     arguments // of each row's call, but for its inputs
	parallel bool      // the session is the worker's own, so nobody else can go on in it

	unlock  func()
	ends    bool        // the session has a browser or a connection only for this command, and ends with it
	stepped atomic.Bool // the present call has begun a step
}

// takeTurn waits until no other routine runs in the session, since they would share its current tab and its step log. unlock ends the turn.
func (w *worker) takeTurn(ctx context.Context) (err error) {
	w.progress.show("Waiting for this session's other routine")
	if w.unlock, err = w.home.LockRoutines(ctx, w.envelope.Session); err != nil {
		return err
	}
	w.progress.show("Waiting for the browser")
	if !w.browser.launch && !w.attaches() {
		return nil
	}
	sessions, problems, err := w.prepared().sessions()
	if err != nil {
		w.unlock()
		return err
	}
	w.ends = problems == nil && !slices.ContainsFunc(sessions, func(s *listedSession) bool { return s.Current })
	return nil
}

// prepared returns a caller that starts no browser. One that has gone is replaced only between runs.
func (w *worker) prepared() caller {
	c := w.caller
	c.browser = browserChoice{}
	return c
}

func (w *worker) withProgress(ctx context.Context) context.Context {
	return client.WithProgress(ctx, func(text string) {
		if strings.HasPrefix(text, "Step ") {
			w.stepped.Store(true)
		}
		w.progress.show(text)
	})
}

func (w *worker) warn(text string) {
	w.progress.hideDuring(func() { fmt.Fprintln(os.Stderr, "pi-browser:", text) })
}

// Prepare gives the session its browser and login.
func (w *worker) Prepare(ctx context.Context) error {
	relay, err := w.relay.Client(ctx)
	if err != nil {
		return err
	}
	// A browser that was given up on as it starts would be missed by the session's end.
	if err := w.chooseBrowser(context.WithoutCancel(ctx), relay); err != nil {
		return err
	}
	if err := w.loadState(ctx, relay); err != nil {
		w.ends = w.ends && (w.parallel || !wire.HasCode(err, wire.ConfirmationRequired)) // a held call ends with its session
		return err
	}
	return nil
}

// closeTabs closes the tabs that a run has opened, unless the user has worked in them, and counts them.
func (w *worker) closeTabs(ctx context.Context, opened []int) (closed int) {
	c := w.prepared()
	var listed struct {
		Tabs []wire.Tab `json:"tabs"`
	}
	_ = wire.ParseJSON(c.call(ctx, "tabs", wire.RawJSON(`{"scope":"mine"}`)).Data, &listed) // a browser that has gone has no tabs
	own := slices.DeleteFunc(slices.Clone(listed.Tabs), func(tab wire.Tab) bool { return !slices.Contains(opened, tab.TabID) })
	if w.ends || len(own) > 0 && len(own) == len(listed.Tabs) { // a policy may refuse close_tab, but never this
		var tidied wire.Tidied
		_ = wire.ParseJSON(c.call(ctx, wire.ToolCleanup, nil).Data, &tidied) // likewise
		return len(tidied.Closed)
	}
	for _, tab := range own {
		if reply := c.call(ctx, "close_tab", wire.JSON(arguments{"tabId": wire.JSON(tab.TabID)})); reply.OK {
			closed++
		} else {
			w.warn(fmt.Sprintf("tab %d stays open. %s", tab.TabID, reply.Text))
		}
	}
	return closed
}

// Run runs a row to its end, through any approvals, and closes its tabs.
func (w *worker) Run(ctx context.Context, values routine.Values) (a each.Attempt) {
	args := maps.Clone(w.args)
	args["inputs"] = wire.JSON(values)
	c, ctx := w.prepared(), w.withProgress(ctx)
	w.stepped.Store(false)
	c.beforeAsking = func(held wire.Reply) { w.addTo(&a, held) }
	reply := c.call(ctx, routineTool, wire.JSON(args))
	// To confirm only waits where the user answers in the browser. Elsewhere it would approve.
	for reply.Failed(wire.ConfirmationRequired) && reply.Error.Approver == wire.ApproverUser {
		w.addTo(&a, reply)
		w.warn(fmt.Sprintf("%s waits for your answer in the browser: %s", reply.Error.ID, reply.Error.Question))
		id := wire.JSON(reply.Error.ID)
		if reply = c.call(ctx, wire.ToolConfirm, wire.JSON(arguments{"id": id})); reply.Failed(wire.Cancelled) {
			c.call(context.WithoutCancel(ctx), wire.ToolConfirm, wire.JSON(arguments{"id": id, "action": wire.JSON("deny")}))
		}
	}
	w.addTo(&a, reply)
	switch {
	case reply.Failed(wire.ConfirmationRequired) && w.parallel:
		message := fmt.Sprintf("It needs approval for %s. Give --confirm-interactive at a terminal.", reply.Error.Question)
		a.Error = &wire.Error{Code: wire.ConfirmationRequired, Message: message}
	case reply.Failed(wire.ConfirmationRequired):
		a.Acted, w.ends = true, false // confirm may run the rest of it, which no job would hear of
		return a
	case reply.Failed(wire.HandedOff):
		w.ends = w.parallel
		return a
	}
	w.closeTabs(context.WithoutCancel(ctx), a.Tabs)
	return a
}

// addTo adds one of a row's replies to its attempt. There are several if it was held on the way.
func (w *worker) addTo(a *each.Attempt, reply wire.Reply) {
	var result routine.Result
	_ = wire.ParseJSON(reply.Data, &result) // a run that was refused has none, nor has one whose reply was lost
	refused := !w.stepped.Swap(false) && slices.ContainsFunc(refusals, reply.Failed)
	a.Acted = a.Acted || result.Acted || reply.Failed(wire.OutcomeUnknown) || result.Steps == 0 && !refused
	a.Reads, a.Files, a.Error = append(a.Reads, result.Reads...), append(a.Files, reply.Files...), reply.Error
	a.Tabs = append(a.Tabs, result.Tabs...)
	if result.Steps > 0 {
		a.StoppedAt = result.StoppedAt
	}
}

// refusals are the codes that a call can be turned away with before it begins.
var refusals = []wire.Code{
	wire.InvalidArgument, wire.NotFound, wire.NoBrowser, wire.BrowserAmbiguous, wire.HandedOff, wire.Denied, wire.Unsupported, wire.TooLarge,
	wire.ConfirmationRequired,
}

// Close ends a session that is only for this command.
func (w *worker) Close() {
	if w.parallel {
		defer w.relay.Close()
	}
	if !w.ends {
		return
	}
	if reply := w.call(context.WithoutCancel(w.ctx), wire.SessionEnd, nil); !reply.OK {
		w.warn(reply.Text)
	}
}
