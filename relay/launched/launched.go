// Package launched gives a session a browser of its own, hosted by a process that outlives single commands.
package launched

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"

	"pi-browser/core"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/cdphost"
	"pi-browser/relay/chromium"
	"pi-browser/relay/client"
	"pi-browser/relay/daemon"
	"pi-browser/relay/home"
	"pi-browser/relay/link"
)

// HostCommand is the hidden command that runs Host.
const HostCommand = "host"

const (
	folder        = "launched"
	launchTimeout = 60 * time.Second
	pollEvery     = 10 * time.Millisecond
)

// browserID is also a file name, which a session id need not be fit for.
func browserID(session string) string {
	return fmt.Sprintf("launched-%.6x", sha256.Sum256([]byte(session)))
}

// The host holds this lock for as long as it lives.
func lifeLock(h home.Home, session string) *flock.Flock {
	return flock.New(h.Path(folder, browserID(session)+".lock"))
}

// Host runs the session's browser until the session ends, and then removes its profile.
func Host(ctx context.Context, h home.Home, session, executable string, headed bool) error {
	lock := lifeLock(h, session)
	if _, err := lock.TryLockContext(ctx, pollEvery); err != nil {
		return err
	}
	defer lock.Close()
	profile := h.Path(folder, browserID(session))
	if err := os.RemoveAll(profile); err != nil { // what a host that was killed left behind
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	pairing := func() (link.Pairing, error) {
		if _, err := os.Stat(lock.Path()); errors.Is(err, fs.ErrNotExist) {
			stop() // with the home deleted, nothing could end the session
			return link.Pairing{}, err
		}
		return h.Pairing()
	}
	browser, err := chromium.Launch(ctx, chromium.Options{Executable: executable, Profile: profile, Headed: headed})
	if err == nil {
		err = cdphost.Run(ctx, cdphost.Options{Conn: browser.Conn, Core: core.Run, Pairing: pairing, Session: session, BrowserID: browserID(session), Downloads: h.Path("output")})
		browser.Close()
	}
	// The browser's helper processes write to the profile for a moment after it exits.
	for deadline := time.Now().Add(5 * time.Second); os.RemoveAll(profile) != nil && time.Now().Before(deadline); {
		time.Sleep(pollEvery)
	}
	return err
}

// Ensure starts the session's browser unless it is running, and makes it the session's choice.
func Ensure(ctx context.Context, h home.Home, c *client.Client, envelope wire.Envelope, headed bool) error {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	if err := os.MkdirAll(h.Path(folder), 0o700); err != nil {
		return err
	}
	envelope.Browser = browserID(envelope.Session)
	starting := flock.New(h.Path(folder, "start.lock"))
	if _, err := starting.TryLockContext(ctx, pollEvery); err != nil {
		return err
	}
	defer starting.Close()
	bind := func() bool { return c.Call(ctx, envelope, tools.Status, nil).OK }
	for running(h, envelope.Session) {
		if bind() {
			return nil
		} else if ctx.Err() != nil {
			return errors.New("this session's launched browser is running but does not answer")
		}
		time.Sleep(pollEvery)
	}
	executable, err := chromium.Find() // here, since the host runs in another folder
	if err == nil {
		args := []string{HostCommand, "--session=" + envelope.Session, fmt.Sprintf("--headed=%t", headed), executable}
		err = daemon.Spawn(ctx, h, folder+"/host.log", args, bind)
	}
	if err != nil {
		return wire.Errorf(wire.NoBrowser, "Cannot launch a browser: %v", err)
	}
	return nil
}

func running(h home.Home, session string) bool {
	lock := lifeLock(h, session)
	defer lock.Close()
	if _, err := os.Stat(lock.Path()); err != nil {
		return false
	}
	free, err := lock.TryRLock()
	return !free && err == nil
}

// AwaitExit waits until the browser of a session that has ended is gone, with its profile, if it had one.
func AwaitExit(ctx context.Context, h home.Home, session string) error {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	for running(h, session) {
		if ctx.Err() != nil {
			return errors.New("the session has ended, but its launched browser is still running")
		}
		time.Sleep(pollEvery)
	}
	return os.RemoveAll(h.Path(folder, browserID(session))) // what a host that was killed left behind
}
