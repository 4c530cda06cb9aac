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

	"pi-browser/core"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/home"
	"pi-browser/relay/host/cdphost"
	"pi-browser/relay/link"
)

const (
	startTimeout = 60 * time.Second
	// A little under the core's two minutes, so that a login is saved while the tabs are still there.
	vanishedGrace = 115 * time.Second
)

// Process is the host of one browser, which need not be running.
type Process struct {
	Home home.Home
	Kind string // also the folder of all hosts of that kind
	ID   string // the browser's
}

// processFor returns the host of the browser that key stands for.
// The id is also a file name, which a key need not be fit for, and it gives no key away.
func processFor(h home.Home, kind, key string) Process {
	return Process{h, kind, fmt.Sprintf("%s-%.6x", kind, sha256.Sum256([]byte(key)))}
}

// Path returns that of a file or folder of the host's.
func (p Process) Path(suffix string) string { return p.Home.Path(p.Kind, p.ID+suffix) }

// The host holds this lock for as long as it lives.
func (p Process) lifeLock() string { return p.Kind + "/" + p.ID + ".lock" }

// Running reports whether the host's process is alive.
func (p Process) Running() bool { return p.Home.Locked(p.lifeLock()) }

// run makes this process the host until serve returns, which is given the options that all hosts share.
func (p Process) run(ctx context.Context, first wire.Envelope, serve func(cdphost.Options) error) error {
	unlock, err := p.Home.Lock(ctx, p.lifeLock())
	if err != nil {
		return err
	}
	defer unlock()
	pairing := func() (link.Pairing, error) {
		if _, err := os.Stat(p.Home.Path(p.lifeLock())); errors.Is(err, fs.ErrNotExist) {
			return link.Pairing{}, cdphost.ErrHomeGone
		}
		return p.Home.Pairing()
	}
	return serve(cdphost.Options{
		Core: core.Run, Pairing: pairing, BrowserID: p.ID, Output: p.Home.OutputDir(), Session: first.Session, Client: first.Client, Grace: vanishedGrace,
	})
}

// command is how this program is run to be a host.
type command struct{ args, env []string }

// ensure makes the browser a session's choice. Unless its host is running it starts one, and calls prepare while no other of that kind can start.
func (p Process) ensure(ctx context.Context, c *client.Client, envelope wire.Envelope, prepare func() (command, error)) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	envelope.Browser = p.ID
	bind := func() bool { return c.Call(ctx, envelope, wire.ToolStatus, nil).OK && p.Running() }
	if p.Running() && bind() {
		return nil
	}
	if err := os.MkdirAll(p.Home.Path(p.Kind), 0o700); err != nil {
		return err
	}
	unlock, err := p.Home.Lock(ctx, p.Kind+"/start.lock")
	if err != nil {
		return err
	}
	defer unlock()
	for ; p.Running(); time.Sleep(home.PollEvery) {
		if bind() {
			return nil
		}
		if ctx.Err() != nil {
			return errors.New("its host is running, but does not answer")
		}
	}
	run, err := prepare()
	if err != nil {
		return err
	}
	run.args = append(run.args, "--session="+envelope.Session, "--client="+envelope.Client)
	return daemon.Spawn(ctx, p.Home, p.Kind+"/host.log", run.args, func() bool { return p.Running() && bind() }, run.env...)
}
