//go:build apps

package errands

import (
	"regexp"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

type piBrowser struct {
	server
	file string
}

func startOurs(t *testing.T) (testbrowser.Browser, starter) {
	r := rig.WithExtension(t, chromium.Options{Headed: true, Args: []string{windowSize}})
	return r.Browser, func(t *testing.T, record *transcript, file string) tool {
		return piBrowser{connect(t, r.Command(t, "mcp"), record), file}
	}
}

var ourElements = regexp.MustCompile(`(?P<role>\w+)(?: "(?P<name>(?:[^"\\\n]|\\.)*)")? \[(?P<ref>e\d+)\](?:(?: \[[^\]\n]*\])*: "(?P<text>[^"\n]*))?`)

func (piBrowser) traits() traits { return traits{elements: ourElements, setsWidgets: true} }

// A loaded machine can take longer than the default.
var timeoutMs = testbrowser.Patience.Milliseconds()

func (p piBrowser) open(url string) error {
	return p.call("browser_navigate", args{"url": url, "timeoutMs": timeoutMs})
}

func (p piBrowser) perform(steps []step) error {
	var calls []args
	for _, group := range inForms(steps) {
		name, a := p.callFor(group)
		a["timeoutMs"] = timeoutMs
		calls = append(calls, args{"tool": name, "args": a})
	}
	return p.call("browser_batch", args{"steps": calls})
}

func (p piBrowser) callFor(group []step) (string, args) {
	switch s := group[0]; s.verb {
	case clicks:
		return "click", args{"target": s.on.ref}
	case doubleClicks:
		return "locator", args{"action": "dblclick", "target": s.on.ref}
	case presses:
		return "press_key", args{"key": s.text}
	case types:
		return "type", args{"text": s.text}
	case uploads:
		return "upload", args{"target": s.on.ref, "files": []string{p.file}}
	case drags:
		return "locator", args{"action": "dragTo", "target": s.on.ref, "to": s.onto.ref}
	}
	var fields []args
	for _, s := range group {
		fields = append(fields, args{"target": s.on.ref, "text": s.text})
	}
	return "fill", args{"fields": fields}
}

func (p piBrowser) looks(w wanted) []look {
	if w.text != "" {
		return []look{p.look(1, "browser_snapshot", args{"find": w.text})}
	}
	return []look{p.look(1, "browser_snapshot", args{"diff": true}), p.look(1, "browser_snapshot", args{})}
}
