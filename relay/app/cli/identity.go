package cli

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/wire"
	"pi-browser/relay"
)

var (
	chosenVariables = []string{"PI_BROWSER_SESSION", "AGENT_BROWSER_SESSION"}
	agentVariables  = []string{"CODEX_THREAD_ID", "CLAUDE_PID", "AGENT_BROWSER_SESSION_ID"}
	agentSuffixes   = []string{"_SESSION_ID", "_THREAD_ID", "_CONVERSATION_ID"}
	// These have an agent's suffix, but every agent on the desktop, or in the terminal, has the same value.
	desktopVariables  = []string{"XDG_SESSION_ID", "GNOME_DESKTOP_SESSION_ID", "DESKTOP_SESSION_ID"}
	terminalVariables = []string{"WT_SESSION", "TERM_SESSION_ID", "ITERM_SESSION_ID", "SHELL_SESSION_ID", "WARP_SESSION_ID", "POSH_SESSION_ID", "MCFLY_SESSION_ID"}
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
		if value := values[name]; len(value) > relay.MaxSessionID || !utf8.ValidString(value) {
			return sessionID{fmt.Sprintf("%.8x", sha256.Sum256([]byte(value))), name}
		} else if value != "" {
			return sessionID{value, name}
		}
	}
	return sessionID{"default", "default"}
}

// What each agent sets for the commands that it runs.
var agentSigns = map[string][]string{
	"pi":       {"PI_CODING_AGENT", "PI_SESSION_ID"},
	"codex":    {"CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"},
	"claude":   {"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PID"},
	"opencode": {"OPENCODE", "OPENCODE_PID", "OPENCODE_SESSION_ID"},
}

// agentsAround names the agents that this process runs in. One may have started another.
func agentsAround() []string {
	return slices.DeleteFunc(slices.Clone(wire.Agents), func(agent string) bool {
		return !slices.ContainsFunc(agentSigns[agent], func(name string) bool { return os.Getenv(name) != "" })
	})
}
