//go:build apps

package errands

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

type piBrowser struct {
	server
	file    string
	browser testbrowser.Browser
}

func launchOurs(t *testing.T) *rig.Rig {
	r := &rig.Rig{Home: rig.NewHome(t)}
	watcher := rig.Root("testharness/apps/errands/testdata/changes")
	r.Browser = rig.LaunchWith(t, chromium.Options{Headed: true, Args: []string{windowSize}}, r.Setup(t), watcher)
	r.AwaitBrowsers(t, 1)
	return r
}

func startOurs(t *testing.T) (testbrowser.Browser, starter) {
	r := launchOurs(t)
	return r.Browser, func(t *testing.T, record *transcript, file string) tool {
		cmd := r.Command(t, "mcp")
		if *transcripts != "" {
			log, err := os.Create(filepath.Join(*transcripts, path.Base(t.Name())+".trace"))
			rig.Check(t, err)
			t.Cleanup(func() { _ = log.Close() })
			cmd.Args, cmd.Stderr = append(cmd.Args, "--trace"), log
		}
		return piBrowser{connect(t, cmd, record), file, r.Browser}
	}
}

// call also notes how long after the page's last change the reply came.
func (p piBrowser) call(name string, a args) error {
	began := time.Now()
	err := p.server.call(name, a)
	replied := time.Now()
	for _, tab := range rig.Targets(p.t, p.browser, "page") {
		if string(tab.TargetID) == p.targetID && err == nil {
			changed := rig.Peek[int64](p.t, p.browser, p.targetID, fmt.Sprintf("window.changeTimes?.findLast((at) => at <= %d) ?? 0", replied.UnixMilli()))
			p.lags = append(p.lags, min(replied.Sub(time.UnixMilli(changed)), replied.Sub(began)))
		}
	}
	p.measuring += time.Since(replied)
	return err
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
