// Package host starts and finds the processes that host a browser with no extension. They outlive single commands.
package host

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
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/home"
	"pi-browser/relay/host/cdphost"
	"pi-browser/relay/link"
)

const (
	startTimeout = 60 * time.Second
	pollEvery    = 10 * time.Millisecond
	// A little under the core's two minutes, so that a login is saved while the tabs are still there.
	vanishedGrace = 115 * time.Second
)

// Host is the place in a home of one browser's host, which need not be running.
type Host struct {
	Home home.Home
	Kind string // also the folder of all hosts of that kind
	ID   string // the browser's
}

// For returns the host of the browser that key stands for. The id is also a file name, which a key need not be fit for, and it gives no key away.
func For(h home.Home, kind, key string) Host {
	return Host{h, kind, fmt.Sprintf("%s-%.6x", kind, sha256.Sum256([]byte(key)))}
}

// Path returns that of a file or folder of the host's.
func (h Host) Path(suffix string) string { return h.Home.Path(h.Kind, h.ID+suffix) }

// The host holds this lock for as long as it lives.
func (h Host) lifeLock() *flock.Flock { return flock.New(h.Path(".lock")) }

// Running reports whether the host's process is alive.
func (h Host) Running() bool {
	lock := h.lifeLock()
	defer lock.Close()
	if _, err := os.Stat(lock.Path()); err != nil {
		return false
	}
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Be makes this process the host for as long as serve runs. Serve is given the options that all hosts share.
func (h Host) Be(ctx context.Context, first wire.Envelope, serve func(cdphost.Options) error) error {
	lock := h.lifeLock()
	if _, err := lock.TryLockContext(ctx, pollEvery); err != nil {
		return err
	}
	defer lock.Close()
	pairing := func() (link.Pairing, error) {
		if _, err := os.Stat(lock.Path()); errors.Is(err, fs.ErrNotExist) {
			return link.Pairing{}, cdphost.ErrHomeGone
		}
		return h.Home.Pairing()
	}
	return serve(cdphost.Options{Core: core.Run, Pairing: pairing, BrowserID: h.ID, Session: first.Session, Client: first.Client, Grace: vanishedGrace})
}

// Command is how this program is run to be a host.
type Command struct{ Args, Env []string }

// Ensure makes the browser a session's choice. Unless its host is running it starts one, and calls command while no other of that kind can start.
func (h Host) Ensure(ctx context.Context, c *client.Client, envelope wire.Envelope, command func() (Command, error)) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	envelope.Browser = h.ID
	bind := func() bool { return c.Call(ctx, envelope, tools.Status, nil).OK && h.Running() }
	if h.Running() && bind() {
		return nil
	}
	if err := os.MkdirAll(h.Home.Path(h.Kind), 0o700); err != nil {
		return err
	}
	starting := flock.New(h.Home.Path(h.Kind, "start.lock"))
	if _, err := starting.TryLockContext(ctx, pollEvery); err != nil {
		return err
	}
	defer starting.Close()
	for ; h.Running(); time.Sleep(pollEvery) {
		if bind() {
			return nil
		} else if ctx.Err() != nil {
			return errors.New("its host is running, but does not answer")
		}
	}
	run, err := command()
	if err != nil {
		return err
	}
	run.Args = append(run.Args, "--session="+envelope.Session, "--client="+envelope.Client)
	return daemon.Spawn(ctx, h.Home, h.Kind+"/host.log", run.Args, func() bool { return h.Running() && bind() }, run.Env...)
}

// AwaitExit waits until the host's process has gone.
func (h Host) AwaitExit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for ; h.Running(); time.Sleep(pollEvery) {
		if ctx.Err() != nil {
			return fmt.Errorf("the session has ended, but its %s browser is still running", h.Kind)
		}
	}
	return nil
}
