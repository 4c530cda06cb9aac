package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/home"
	"pi-browser/relay/host"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/router"
	"pi-browser/relay/unpacked"
)

type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

type diagnosis struct {
	invocation
	findings []finding
}

// note records a check, and reports whether it passed.
func (d *diagnosis) note(name, detail string, problem error, fix string) bool {
	if problem != nil {
		d.findings = append(d.findings, finding{name, false, problem.Error(), fix})
	} else {
		d.findings = append(d.findings, finding{name, true, detail, ""})
	}
	return problem == nil
}

func doctor(in invocation) error {
	d := &diagnosis{invocation: in}
	d.note("program", fmt.Sprintf("pi-browser %s for %s-%s, home %s", wire.Version, runtime.GOOS, runtime.GOARCH, in.home), nil, "")
	d.note("session", in.session.String(), nil, "")
	if d.checkPairing() {
		if relay := d.checkRelay(); relay != nil {
			defer relay.Close()
			d.checkBrowsers(relay)
		} else if !d.asksForBrowser() {
			d.checkExtension()
		}
	}
	healthy := true
	var lines []string
	for _, f := range d.findings {
		verdict := "ok"
		if !f.OK {
			healthy, verdict = false, "FAIL"
		}
		lines = append(lines, fmt.Sprintf("%-4s %-9s %s", verdict, f.Name, f.Detail))
		if f.Fix != "" {
			lines = append(lines, strings.Repeat(" ", 15)+"Fix: "+f.Fix)
		}
	}
	in.print(strings.Join(lines, "\n"), struct {
		OK      bool      `json:"ok"`
		Session sessionID `json:"session"`
		Checks  []finding `json:"checks"`
	}{healthy, in.session, d.findings})
	if !healthy {
		return errReported
	}
	return nil
}

func (d *diagnosis) checkPairing() bool {
	pairing, err := d.home.Pairing()
	if err != nil {
		return d.note("pairing", "", err, "")
	}
	path := d.home.Path(home.PairingFile)
	if info, statErr := os.Stat(path); statErr == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		err = fmt.Errorf("other users can read %s", path)
	}
	d.note("pairing", fmt.Sprintf("port %d", pairing.Port)+when(pairing.Remote, ", for a browser on another machine"), err, "chmod 600 that file")
	return true
}

func (d *diagnosis) checkExtension() {
	dir := d.home.ExtensionDir()
	current, err := unpacked.Current(d.home)
	switch {
	case err != nil:
	case !d.home.HasExtension():
		err = fmt.Errorf("%s does not exist", dir)
	case !current:
		err = fmt.Errorf("%s does not match this program or its pairing", dir)
	}
	pairing, _ := d.home.Pairing() // it has been read once
	copying := when(pairing.Remote, "copy that folder to the browser's machine, ")
	d.note("extension", dir, err, "run `pi-browser setup` (in Pi: /chrome setup), "+copying+"and load or reload that folder at chrome://extensions")
}

func (d *diagnosis) checkRelay() *client.Client {
	relay, err := daemon.Connect(d.ctx, d.home)
	if err != nil {
		d.note("relay", "", err, "")
		return nil
	}
	info, err := daemon.Describe(d.ctx, relay)
	fix := "run `pi-browser daemon restart`"
	if mismatch := relay.Relay.RelayMismatch(); mismatch != nil {
		err, fix = mismatch, ""
	}
	d.note("relay", fmt.Sprintf("pid %d on 127.0.0.1:%d", info.PID, info.Port), err, fix)
	return relay
}

// asksForBrowser reports whether the flags name a browser that needs no extension.
func (d *diagnosis) asksForBrowser() bool { return d.browser.address != nil || d.browser.launch }

// tryBrowser launches or attaches as the flags say, and reports whether it could. It leaves any saved login alone.
func (d *diagnosis) tryBrowser(relay *client.Client, envelope wire.Envelope) bool {
	if address := d.browser.address; address != nil {
		_, err := host.Attach(d.ctx, d.home, relay, envelope, *address)
		return d.note("attach", address.String(), err, "")
	}
	executable, err := chromium.Find()
	const fix = "PI_BROWSER_EXECUTABLE names the browser to launch"
	if err != nil {
		return d.note("launch", "", err, fix)
	}
	options := d.browser.LaunchOptions
	options.Name = ""
	return d.note("launch", executable, host.Launch(d.ctx, d.home, relay, envelope, options), fix)
}

func (d *diagnosis) checkBrowsers(relay *client.Client) {
	envelope := d.envelope()
	envelope.Browser = "" // naming one would choose it
	launched := host.Launched(d.home, envelope.Session).Running()
	// A launched browser serves only its session, whose tabs the self-test would tidy away. So that gets another.
	if d.asksForBrowser() && (d.IsSet("cdp") || !launched) || launched && d.Bool(selfTestFlag) {
		envelope.Session = temporarySession()
		defer func() {
			ending := context.WithoutCancel(d.ctx)
			relay.Call(ending, envelope, wire.SessionEnd, nil)
			_ = host.AwaitExit(ending, d.home, envelope.Session) // the next launch removes what is left
		}()
		if !d.tryBrowser(relay, envelope) {
			return
		}
	}
	reply := relay.Call(d.ctx, envelope, wire.ToolStatus, nil)
	var status router.Status
	if !reply.OK || wire.ParseJSON(reply.Data, &status) != nil {
		d.note("browser", "", fmt.Errorf("%s", reply.Text), "")
		return
	}
	if at := slices.IndexFunc(status.Browsers, func(b router.BrowserStatus) bool { return b.Chosen && (b.Session != "" || b.Attached) }); at >= 0 {
		status.Browsers = status.Browsers[at : at+1]
	} else {
		d.checkExtension()
	}
	if pairing, _ := d.home.Pairing(); len(status.Browsers) == 0 && pairing.Remote { // it has been read once
		d.note("browser", "", fmt.Errorf("none is connected"), "start it with the paired extension, and "+router.HowToForward(pairing)+
			". If its toolbar button has a red !, click that: it may need the code from `pi-browser pair`")
	} else if len(status.Browsers) == 0 {
		d.note("browser", "", fmt.Errorf("none is connected"),
			fmt.Sprintf("start Chrome or Edge %d or later, and see at chrome://extensions that pi-browser is loaded from ", wire.MinChrome)+
				d.home.ExtensionDir()+" and turned on. If its toolbar button has a red !, click that")
	}
	for _, b := range status.Browsers {
		// A home needs no extension folder, once a browser has connected without one.
		if b.ExtensionVersion != "" && b.Session == "" && !b.Attached && !d.home.HasExtension() {
			at := slices.IndexFunc(d.findings, func(f finding) bool { return f.Name == "extension" })
			d.findings[at] = finding{"extension", true, "paired by a code", ""}
		}
		var problem error
		if !b.Ready {
			problem = fmt.Errorf("%s: %s", b.BrowserID, b.Problem)
		} else if b.ExtensionVersion != wire.Version {
			problem = fmt.Errorf("%s runs version %s of the extension", b.BrowserID, b.ExtensionVersion)
		}
		fix := when(b.Problem != wire.AsError(router.ErrMispaired).Message, "run `pi-browser setup`, and reload the extension at chrome://extensions")
		d.note("browser", fmt.Sprintf("%s (%s %s, profile %q) answers", b.BrowserID, b.Family, b.Version, b.Profile), problem, fix)
		if b.Ready {
			d.checkTab(relay, b.Identity)
		}
	}
}

// temporarySession stands in for the user's, which must not come to choose a browser by being checked.
func temporarySession() string { return "doctor-" + rand.Text()[:8] }

// checkTab reads a blank page in a temporary tab. Only that shows whether the browser lets the debugger in.
func (d *diagnosis) checkTab(relay *client.Client, browser wire.Identity) {
	envelope := d.envelope()
	envelope.Browser, envelope.Session = browser.BrowserID, browser.Session
	if browser.Session == "" {
		envelope.Session = temporarySession()
		defer relay.Call(context.WithoutCancel(d.ctx), envelope, wire.SessionEnd, nil)
	}
	var problem error
	if reply := relay.Call(d.ctx, envelope, "browser_extract", wire.RawJSON(`{"urls":["about:blank"]}`)); !reply.OK {
		problem = fmt.Errorf("%s: %s", browser.BrowserID, reply.Text)
	}
	d.note("tab", browser.BrowserID+" opens, reads and closes a tab", problem,
		"open a window of that browser, and see at chrome://policy that nothing forbids developer tools or screenshots, or blocks hosts for extensions")
	if problem == nil && d.Bool(selfTestFlag) {
		d.selfTest(relay, envelope, browser.Session == "" && !browser.Attached)
	}
}
