package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/home"
	"pi-browser/relay/host/attached"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/host/launched"
	"pi-browser/relay/router"
	"pi-browser/relay/unpacked"
)

type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

type checkup struct {
	invocation
	findings []finding
}

// note records a check, and reports whether it passed.
func (c *checkup) note(name, detail string, problem error, fix string) bool {
	if problem != nil {
		c.findings = append(c.findings, finding{name, false, problem.Error(), fix})
	} else {
		c.findings = append(c.findings, finding{name, true, detail, ""})
	}
	return problem == nil
}

func doctor(in invocation) error {
	c := &checkup{invocation: in}
	c.note("program", fmt.Sprintf("pi-browser %s, home %s", wire.Version, in.home), nil, "")
	c.note("session", in.session.String(), nil, "")
	if c.checkPairing() {
		if relay := c.checkRelay(); relay != nil {
			defer relay.Close()
			c.checkBrowsers(relay)
		} else if !c.asksForBrowser() {
			c.checkExtension()
		}
	}
	healthy := true
	var lines []string
	for _, f := range c.findings {
		healthy = healthy && f.OK
		lines = append(lines, fmt.Sprintf("%-4s %-9s %s", map[bool]string{true: "ok", false: "FAIL"}[f.OK], f.Name, f.Detail))
		if f.Fix != "" {
			lines = append(lines, strings.Repeat(" ", 15)+"Fix: "+f.Fix)
		}
	}
	in.print(strings.Join(lines, "\n"), struct {
		OK      bool      `json:"ok"`
		Session sessionID `json:"session"`
		Checks  []finding `json:"checks"`
	}{healthy, in.session, c.findings})
	if !healthy {
		return errReported
	}
	return nil
}

func (c *checkup) checkPairing() bool {
	pairing, err := c.home.Pairing()
	if err != nil {
		return c.note("pairing", "", err, "")
	}
	path := c.home.Path(home.PairingFile)
	if info, statErr := os.Stat(path); statErr == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		err = fmt.Errorf("other users can read %s", path)
	}
	c.note("pairing", fmt.Sprintf("port %d", pairing.Port), err, "chmod 600 that file")
	return true
}

// excuseFolder passes a home that has no extension folder, once a browser has connected without one.
func (c *checkup) excuseFolder() {
	if _, err := os.Stat(c.home.ExtensionDir()); err != nil {
		c.findings[slices.IndexFunc(c.findings, func(f finding) bool { return f.Name == "extension" })] = finding{"extension", true, "paired by a code", ""}
	}
}

func (c *checkup) checkExtension() {
	dir := c.home.ExtensionDir()
	current, err := unpacked.Current(c.home)
	if _, statErr := os.Stat(dir); err == nil && statErr != nil {
		err = fmt.Errorf("%s does not exist", dir)
	} else if err == nil && !current {
		err = fmt.Errorf("%s does not match this program or its pairing", dir)
	}
	c.note("extension", dir, err, "run `pi-browser setup` (in Pi: /chrome setup), and load or reload that folder at chrome://extensions")
}

func (c *checkup) checkRelay() *client.Client {
	relay, err := daemon.Connect(c.ctx, c.home)
	if err != nil {
		c.note("relay", "", err, "")
		return nil
	}
	info, err := daemon.Describe(c.ctx, relay)
	fix := "run `pi-browser daemon restart`"
	if mismatch := daemon.Mismatch(relay.Relay); mismatch != nil {
		err, fix = mismatch, ""
	}
	c.note("relay", fmt.Sprintf("pid %d on 127.0.0.1:%d", info.PID, info.Port), err, fix)
	return relay
}

// asksForBrowser reports whether the flags name a browser that needs no extension.
func (c *checkup) asksForBrowser() bool {
	address, _ := cdpAddress(c.Context) // it has been checked
	return address != nil || c.Bool("launch")
}

// tryBrowser launches or attaches as the flags say, and reports whether it could. It leaves any saved login alone.
func (c *checkup) tryBrowser(relay *client.Client, envelope wire.Envelope) bool {
	if address, _ := cdpAddress(c.Context); address != nil {
		_, err := attached.Ensure(c.ctx, c.home, relay, envelope, *address)
		return c.note("attach", address.String(), err, "")
	}
	executable, err := chromium.Find()
	if err == nil {
		err = launched.Ensure(c.ctx, c.home, relay, envelope, launchOptions(c.Context, ""))
	}
	return c.note("launch", executable, err, "PI_BROWSER_EXECUTABLE names the browser to launch")
}

func (c *checkup) checkBrowsers(relay *client.Client) {
	envelope := c.envelope()
	envelope.Browser = "" // naming one would choose it
	if c.asksForBrowser() && (c.IsSet("cdp") || !launched.HostOf(c.home, envelope.Session).Running()) {
		envelope.Session = passingSession()
		defer func() {
			ending := context.WithoutCancel(c.ctx)
			relay.Call(ending, envelope, wire.SessionEnd, nil)
			_ = launched.AwaitExit(ending, c.home, envelope.Session) // the next launch removes what is left
		}()
		if !c.tryBrowser(relay, envelope) {
			return
		}
	}
	reply := relay.Call(c.ctx, envelope, tools.Status, nil)
	var status router.Status
	if !reply.OK || wire.ParseJSON(reply.Data, &status) != nil {
		c.note("browser", "", fmt.Errorf("%s", reply.Text), "")
		return
	}
	if at := slices.IndexFunc(status.Browsers, func(b router.BrowserStatus) bool { return b.Chosen && (b.Session != "" || b.Attached) }); at >= 0 {
		status.Browsers = status.Browsers[at : at+1]
	} else {
		c.checkExtension()
	}
	if len(status.Browsers) == 0 {
		c.note("browser", "", fmt.Errorf("none is connected"), "start Chrome or Edge 137 or later, and see at chrome://extensions that pi-browser is loaded from "+c.home.ExtensionDir()+" and turned on. If its toolbar button has a red !, click that")
	}
	for _, b := range status.Browsers {
		if b.ExtensionVersion != "" && b.Session == "" && !b.Attached {
			c.excuseFolder()
		}
		var problem error
		if !b.Ready {
			problem = fmt.Errorf("%s: %s", b.BrowserID, b.Problem)
		} else if b.ExtensionVersion != wire.Version {
			problem = fmt.Errorf("%s runs version %s of the extension", b.BrowserID, b.ExtensionVersion)
		}
		c.note("browser", fmt.Sprintf("%s (%s %s, profile %q) answers", b.BrowserID, b.Family, b.Version, b.Profile), problem, "run `pi-browser setup`, and reload the extension at chrome://extensions")
		if b.Ready {
			c.checkTab(relay, b.Identity)
		}
	}
}

// passingSession stands in for the user's, which must not come to choose a browser by being checked.
func passingSession() string { return "doctor-" + rand.Text()[:8] }

// checkTab reads a blank page in a temporary tab. Only that shows whether the browser lets the debugger in.
func (c *checkup) checkTab(relay *client.Client, browser wire.Identity) {
	envelope := c.envelope()
	if envelope.Browser, envelope.Session = browser.BrowserID, browser.Session; browser.Session == "" {
		envelope.Session = passingSession()
		defer relay.Call(context.WithoutCancel(c.ctx), envelope, wire.SessionEnd, nil)
	}
	var problem error
	if reply := relay.Call(c.ctx, envelope, "browser_extract", wire.RawJSON(`{"urls":["about:blank"]}`)); !reply.OK {
		problem = fmt.Errorf("%s: %s", browser.BrowserID, reply.Text)
	}
	c.note("tab", browser.BrowserID+" opens, reads and closes a tab", problem,
		"open a window of that browser, and see at chrome://policy that developer tools are allowed")
}
