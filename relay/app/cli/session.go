package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/relay"
)

func sessionCommands() []*cli.Command {
	calling := func(method string, args wire.RawJSON) func(invocation) error {
		return connected(func(c caller) error { return c.do(method, args) })
	}
	return []*cli.Command{
		group("session", "List, name, hand off and end sessions.",
			command("list", "", "List the sessions of every browser. It only looks.", 0, 0, connected(listSessions)),
			withFlags(command("name", "[TEXT]", "Show the session's name, or give it one, and with that a tab group of its own.", 0, 1, connected(nameSession)),
				&cli.BoolFlag{Name: "clear", Usage: "Take the name away"}),
			command("handoff", "", "Give the user control of the session's tabs, until resume.",
				0, 0, calling("session", wire.RawJSON(`{"action":"handoff"}`))),
			command("resume", "", "Take control back.", 0, 0, calling("session", wire.RawJSON(`{"action":"resume"}`))),
			command("stop", "[NAME]", "End this session, or the one with that id or name. One whose Pi or MCP client is running needs --force.",
				0, 1, connected(stopSession)),
			command("prune", "", "End the sessions whose client has gone, and those of the command line that hold nothing.", 0, 0, connected(pruneSessions)),
		),
		group("turn", "Mark the session's turns.",
			command("end", "", "Close unmarked tabs, release claimed ones and age marks.", 0, 0, calling(wire.TurnEnd, nil))),
		command("close", "", "End the session: kept and claimed tabs stay, the rest close.", 0, 0, calling(wire.SessionEnd, nil)),
	}
}

// listedSession is a session over all the browsers that know it.
type listedSession struct {
	session.Summary
	Browsers []string `json:"browserIds"`
	Launched bool     `json:"launched"` // it has a browser of its own
	Current  bool     `json:"current"`
}

func (c caller) sessions() (listed []*listedSession, problems []string, err error) {
	s, err := c.listBrowsers(c.ctx)
	byID := map[string]*listedSession{}
	for _, b := range s.browsers {
		if b.Session != "" && len(b.Sessions) == 0 {
			b.Sessions = []session.Summary{{ID: b.Session, Client: wire.ClientCLI, Running: true}}
		}
		for _, part := range b.Sessions {
			whole := byID[part.ID]
			if whole == nil {
				whole = &listedSession{Summary: session.Summary{ID: part.ID, Client: part.Client}, Current: part.ID == c.session.ID}
				byID[part.ID], listed = whole, append(listed, whole)
			}
			whole.Name, whole.Tabs, whole.Browsers = cmp.Or(whole.Name, part.Name), append(whole.Tabs, part.Tabs...), append(whole.Browsers, b.BrowserID)
			whole.Running, whole.HandedOff, whole.Launched = whole.Running || part.Running, whole.HandedOff || part.HandedOff, whole.Launched || b.Session != ""
		}
	}
	s.absence = "" // other sessions may have browsers all the same
	return listed, s.problems(), err
}

func (s listedSession) String() string {
	notes := []string{
		s.Client, fmt.Sprintf("%d tab%s", len(s.Tabs), when(len(s.Tabs) != 1, "s")), strings.Join(s.Browsers, " and "),
		when(!s.Running, "client gone"), when(s.HandedOff, "handed off"), when(s.Current, "this session"),
	}
	name := when(s.Name != "", " named "+quote.String(s.Name, 60))
	return fmt.Sprintf("%s%s (%s)", quote.String(s.ID, relay.MaxSessionID), name, joinNotes(notes...))
}

func (c caller) reportSessions(sessions []*listedSession, text string, problems []string) error {
	return c.report(wire.Reply{OK: true, Text: strings.Join(append([]string{text}, problems...), "\n"), Data: wire.JSON(struct {
		Sessions []*listedSession `json:"sessions"`
	}{sessions})})
}

func listSessions(c caller) error {
	sessions, problems, err := c.sessions()
	if err != nil {
		return err
	}
	var lines []string
	for _, s := range sessions {
		lines = append(lines, s.String())
	}
	return c.reportSessions(sessions, cmp.Or(strings.Join(lines, "\n"), "No connected browser has a session."), problems)
}

func nameSession(c caller) error {
	args := arguments{"action": wire.JSON("name"), "name": wire.JSON(c.Args().First())}
	switch {
	case c.Bool("clear") && c.Args().Present():
		return usagef("give either a name or --clear")
	case !c.Bool("clear") && !c.Args().Present():
		args = arguments{"action": wire.JSON("get")}
	}
	return c.do("session", wire.JSON(args))
}

// end ends another session.
func (c caller) end(session string) wire.Reply {
	c.envelope.Session = session
	return c.callWithProgress(wire.SessionEnd, nil)
}

func stopSession(c caller) error {
	name := c.Args().First()
	if !c.Args().Present() || name == c.session.ID {
		return c.do(wire.SessionEnd, nil)
	}
	sessions, _, err := c.sessions()
	if err != nil {
		return err
	}
	meant := slices.DeleteFunc(slices.Clone(sessions), func(s *listedSession) bool { return s.ID != name })
	if len(meant) == 0 {
		meant = slices.DeleteFunc(sessions, func(s *listedSession) bool { return s.Name != name || name == "" })
	}
	shown := quote.String(name, relay.MaxSessionID)
	switch {
	case len(meant) == 0:
		return wire.Errorf(wire.NotFound, "No session has the id or name %s. See `pi-browser session list`.", shown)
	case len(meant) > 1:
		return wire.Errorf(wire.Ambiguous, "%d sessions are named %s. Give the id from `pi-browser session list`.", len(meant), shown)
	case meant[0].Running && meant[0].Client != wire.ClientCLI && !c.Bool("force"):
		return wire.Errorf(wire.NotOwner, "The %s client of %s is running. To close its tabs all the same, add --force.", meant[0].Client, shown)
	}
	return c.report(c.end(meant[0].ID))
}

func pruneSessions(c caller) error {
	sessions, problems, err := c.sessions()
	if err != nil {
		return err
	}
	// A launched browser may hold a login, and a browser that did not answer may hold any session's tabs.
	sessions = slices.DeleteFunc(sessions, func(s *listedSession) bool {
		empty := s.Client == wire.ClientCLI && len(s.Tabs) == 0 && !s.Launched && len(problems) == 0
		return s.HandedOff || s.Running && !empty
	})
	var lines []string
	for _, s := range sessions {
		reply := c.end(s.ID)
		if !reply.OK {
			reply.Text = strings.Join(append([]string{reply.Text, "That was in ending " + s.String() + "."}, lines...), "\n")
			return c.report(reply)
		}
		lines = append(lines, fmt.Sprintf("Ended %s. %s", s, reply.Text))
	}
	return c.reportSessions(sessions, cmp.Or(strings.Join(lines, "\n"), "No session to prune."), problems)
}

var (
	chosenVariables = []string{"PI_BROWSER_SESSION", "AGENT_BROWSER_SESSION"}
	agentVariables  = []string{"CODEX_THREAD_ID", "CLAUDE_PID", "AGENT_BROWSER_SESSION_ID"}
	agentSuffixes   = []string{"_SESSION_ID", "_THREAD_ID", "_CONVERSATION_ID"}
	// These have an agent's suffix, but every agent on the desktop, or in the terminal, has the same value.
	desktopVariables  = []string{"XDG_SESSION_ID", "GNOME_DESKTOP_SESSION_ID", "DESKTOP_SESSION_ID"}
	terminalVariables = []string{
		"WT_SESSION", "TERM_SESSION_ID", "ITERM_SESSION_ID", "SHELL_SESSION_ID", "WARP_SESSION_ID", "POSH_SESSION_ID", "MCFLY_SESSION_ID",
	}
)

// sessionID is the session that a command works in.
type sessionID struct {
	ID     string `json:"id"`
	Source string `json:"source"` // --session, a variable's name, or default
}

// chosen says that the user named the session, and it was not inferred.
func (s sessionID) chosen() bool {
	return s.Source == "--session" || slices.Contains(chosenVariables, s.Source)
}

func (s sessionID) String() string {
	if s.Source == "default" {
		return fmt.Sprintf("%q, since no flag or variable names one", s.ID)
	}
	return fmt.Sprintf("%q, from %s", s.ID, s.Source)
}

// findSession gives each agent the same session on every command, and two agents different ones.
func findSession(flag string, environment []string) sessionID {
	if flag != "" {
		return sessionID{flag, "--session"}
	}
	values := map[string]string{}
	for _, entry := range environment {
		if name, value, _ := strings.Cut(entry, "="); strings.TrimSpace(value) != "" {
			values[name] = value
		}
	}
	order := slices.Concat(chosenVariables, agentVariables)
	for _, suffix := range agentSuffixes {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if strings.HasSuffix(name, suffix) && !slices.Contains(desktopVariables, name) && !slices.Contains(terminalVariables, name) {
				order = append(order, name)
			}
		}
	}
	for _, name := range append(order, terminalVariables...) {
		value := values[name]
		if len(value) > relay.MaxSessionID || !utf8.ValidString(value) {
			return sessionID{fmt.Sprintf("%.8x", sha256.Sum256([]byte(value))), name}
		}
		if value != "" {
			return sessionID{value, name}
		}
	}
	return sessionID{"default", "default"}
}

// What each agent sets for the commands that it runs.
var agentMarkers = map[string][]string{
	"pi":       {"PI_CODING_AGENT", "PI_SESSION_ID"},
	"codex":    {"CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"},
	"claude":   {"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PID"},
	"opencode": {"OPENCODE", "OPENCODE_PID", "OPENCODE_SESSION_ID"},
}

// enclosingAgents names the agents that this process runs in. One may have started another.
func enclosingAgents() []string {
	return slices.DeleteFunc(slices.Clone(wire.Agents), func(agent string) bool {
		return !slices.ContainsFunc(agentMarkers[agent], func(name string) bool { return os.Getenv(name) != "" })
	})
}
