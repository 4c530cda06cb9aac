package tools

import (
	"pi-browser/core/session"
	"pi-browser/core/session/ledger"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// steering holds the methods that no model is offered: a session's life, and what its user decides.
var steering = map[string]func(*call) error{
	wire.TurnEnd:    func(c *call) error { return c.tidy(ledger.TurnEnd) },
	wire.TurnAbort:  func(c *call) error { return c.tidy(ledger.TurnAbort) },
	wire.SessionEnd: endSession,
	wire.Release:    func(c *call) error { return c.tidy(ledger.Release) },
	wire.Pause:      pausing(true, "Paused. The session's tabs stay open, and it cannot use the browser until you resume it."),
	wire.Resume:     pausing(false, "Resumed. The session can use the browser."),
	wire.Answer:     answerAtTerminal,
	wire.Configure:  configure,
	wire.Reidentify: func(c *call) error { return c.keeper.Reidentify() },

	wire.SaveLogin:    keepingLogin,
	wire.RestoreLogin: keepingLogin,
}

// endSession leaves a paused session of the command line as it is: there the agent itself ends one, and would so let go of its tabs.
func endSession(c *call) error {
	if c.frame.Client != wire.ClientCLI || c.frame.Local || !c.session.IsPaused() {
		return c.tidy(ledger.SessionEnd)
	}
	c.say("The user has paused this session, so it goes on until they resume it.")
	return c.tidy(ledger.TurnAbort)
}

// NotPaused answers the resuming of a session that has not started.
const NotPaused = "The session was not paused."

func pausing(paused bool, done string) func(*call) error {
	return func(c *call) error {
		if c.frame.Local && !c.session.Started() { // pausing would start it again
			return wire.Errorf(wire.NotFound, "That session has ended.")
		}
		if !paused && !c.session.Started() && !c.session.IsPaused() {
			c.show(NotPaused)
			return nil
		}
		err := c.session.Pause(paused)
		if err == nil {
			c.show(done)
		}
		return err
	}
}

// configure applies a tabs.Change, which may be empty, and answers with the settings.
func configure(c *call) error {
	change, err := schema.Decode[session.Change](c.frame.Body)
	if err == nil {
		err = c.keeper.Configure(change)
	}
	if err != nil {
		return err
	}
	c.keeper.Changed()
	s := c.keeper.Settings()
	where := map[bool]string{false: "your current window", true: "the agent window"}[s.AgentWindow]
	c.say("%s is labelled %s. Agents' tabs open in %s, in a %s group %s.", s.BrowserID, quote.String(s.Profile, 60), where, s.GroupColor, quote.String(s.GroupName, 30))
	c.value(s)
	return nil
}

// SessionWide reports whether a checked call concerns the session in every browser that it uses.
func SessionWide(tool string, args wire.RawJSON) bool {
	var call struct {
		Action string `json:"action"`
	}
	return tool == prefix+"session" && wire.ParseJSON(args, &call) == nil && (call.Action == "handoff" || call.Action == "resume" || call.Action == "name")
}
