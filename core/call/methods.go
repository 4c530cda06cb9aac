package call

import (
	"context"
	"strings"

	"pi-browser/core/port"
	"pi-browser/core/session"
	"pi-browser/core/session/ledger"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// methods holds what can be called besides tools, and is offered to no model: a session's life, and what its user decides.
var methods = map[string]func(context.Context, *Call) error{
	wire.TurnEnd:    tidying(ledger.TurnEnd),
	wire.TurnAbort:  tidying(ledger.TurnAbort),
	wire.SessionEnd: endSession,
	wire.Release:    tidying(ledger.Release),
	wire.Pause:      pausing(true, "Paused. The session's tabs stay open, and it cannot use the browser until you resume it."),
	wire.Resume:     pausing(false, "Resumed. The session can use the browser."),
	wire.Answer:     answerAtTerminal,
	wire.Configure:  configure,
	wire.Reidentify: func(_ context.Context, c *Call) error { return c.Browser.Reidentify() },
}

// DeclareMethod adds a method. It is for init functions.
func DeclareMethod(name string, run func(context.Context, *Call) error) { methods[name] = run }

func tidying(occasion ledger.Occasion) func(context.Context, *Call) error {
	return func(ctx context.Context, c *Call) error { return c.Tidy(ctx, occasion) }
}

// endSession leaves a paused session of the command line as it is: there the agent itself ends one, and would so let go of its tabs.
func endSession(ctx context.Context, c *Call) error {
	if c.Frame.Client != wire.ClientCLI || c.Frame.Local || !c.Session.IsPaused() {
		return c.Tidy(ctx, ledger.SessionEnd)
	}
	c.Say("The user has paused this session, so it goes on until they resume it.")
	return c.Tidy(ctx, ledger.TurnAbort)
}

func pausing(paused bool, done string) func(context.Context, *Call) error {
	return func(_ context.Context, c *Call) error {
		if c.Frame.Local && !c.Session.Started() { // pausing would start it again
			return wire.Errorf(wire.NotFound, "That session has ended.")
		}
		if !paused && !c.Session.Started() && !c.Session.IsPaused() {
			c.Show(wire.NotPaused)
			return nil
		}
		if err := c.Session.Pause(paused); err != nil {
			return err
		}
		c.Show(done)
		return nil
	}
}

// configure applies a session.Change, which may be empty, and answers with the settings.
func configure(_ context.Context, c *Call) error {
	change, err := schema.Decode[session.Change](c.Frame.Body)
	if err != nil {
		return err
	}
	if err := c.Browser.Configure(change); err != nil {
		return err
	}
	c.Browser.Changed()
	s := c.Browser.Settings()
	where := wording.Either(s.AgentWindow, "the agent window", "your current window")
	c.Say("%s is labelled %s. Agents' tabs open in %s, in a %s group %s.",
		s.BrowserID, quote.String(s.Profile, 60), where, s.GroupColor, quote.String(s.GroupName, 30))
	c.SetValue(s)
	return nil
}

// Tidy tidies the session's tabs, and tells what became of them. A video ends with the turn.
func (c *Call) Tidy(ctx context.Context, occasion ledger.Occasion) error {
	var notes []string
	if occasion == ledger.TurnEnd || occasion == ledger.TurnAbort || occasion == ledger.SessionEnd {
		notes = c.saveRunningVideo(ctx)
	}
	plan, err := c.Session.Tidy(occasion)
	c.Reply.Data = wire.JSON(wire.Tidied{Closed: plan.Close, Kept: plan.Kept, Released: plan.Released, Notes: notes})
	var parts []string
	for i, ids := range [][]int{plan.Close, plan.Kept, plan.Released} {
		if len(ids) > 0 {
			parts = append(parts, []string{"Closed", "Kept", "Released"}[i]+" "+wording.Count(len(ids), "tab")+".")
		}
	}
	if len(parts) > 0 {
		c.Say("%s", strings.Join(parts, " "))
	} else if err == nil {
		c.Say(wire.NothingToTidy)
	}
	return err
}

// answerAtTerminal takes the answer of a person whom the command line has asked.
func answerAtTerminal(_ context.Context, c *Call) error {
	answer, err := schema.Decode[port.Answer](c.Frame.Body)
	if err != nil {
		return err
	}
	h, err := c.Browser.Approvals.Find(c.Session.ID, answer.ID)
	if err != nil {
		return err
	}
	if h.Managed() || c.Frame.Client != wire.ClientCLI {
		return wire.Errorf(wire.Denied, "Only a person in the extension can answer that.")
	}
	return c.Browser.Approvals.Answer(answer)
}
