// Package launched gives a session a browser of its own.
package launched

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/home"
	"pi-browser/relay/host"
	"pi-browser/relay/host/cdphost"
	"pi-browser/relay/host/chromium"
)

// HostCommand is the hidden command that runs Host.
const HostCommand = "host"

const (
	kind = "launched"
	// nameFile, in a profile, holds the name that the browser's login is kept under.
	nameFile = "pi-browser-name"
)

// Options count when a browser starts.
type Options struct {
	Headed bool
	Name   string // with it, the browser's login is restored and saved by itself
	Network
}

// HostOf returns the host of a session's browser. Its path is the profile.
func HostOf(h home.Home, session string) host.Host { return host.For(h, kind, session) }

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// LoginFile is where the login of a name is kept. The hash tells apart the names that a file system would not.
func LoginFile(h home.Home, name string) string {
	return h.Path("logins", fmt.Sprintf("%.40s-%.6x.json", unsafeInName.ReplaceAllString(name, "_"), sha256.Sum256([]byte(name))))
}

// Host runs the session's browser until the session ends, and then removes its profile.
func Host(ctx context.Context, h home.Home, envelope wire.Envelope, executable string, wanted Options) error {
	host := HostOf(h, envelope.Session)
	return host.Be(ctx, envelope, func(options cdphost.Options) error {
		profile := host.Path("")
		defer remove(profile)
		note := func(file, text string) error { return os.WriteFile(filepath.Join(profile, file), []byte(text), 0o600) }
		if err := errors.Join(os.Mkdir(profile, 0o700), note(nameFile, wanted.Name), note(networkFile, strings.Join(wanted.switches(), "\n"))); err != nil {
			return err
		}
		browser, err := chromium.Launch(ctx, chromium.Options{Executable: executable, Profile: profile, Headed: wanted.Headed, Args: wanted.switches()})
		if err != nil {
			return err
		}
		defer browser.Close()
		options.Conn, options.Headed, options.Downloads = browser.Conn, wanted.Headed, h.OutputDir()
		if wanted.Name != "" {
			options.Login = LoginFile(h, wanted.Name)
		}
		return cdphost.Run(ctx, options)
	})
}

// remove keeps trying, since the browser's helper processes write to the profile for a moment after it exits.
func remove(profile string) {
	for deadline := time.Now().Add(5 * time.Second); os.RemoveAll(profile) != nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}

// sweep removes the profiles of hosts that were killed, since they may hold logins.
func sweep(h home.Home) error {
	entries, err := os.ReadDir(h.Path(kind))
	for _, entry := range entries {
		if host := (host.Host{Home: h, Kind: kind, ID: entry.Name()}); entry.IsDir() && home.Owns(kind+"/"+host.ID) && !host.Running() {
			remove(host.Path(""))
		}
	}
	return err
}

// Ensure starts the session's browser unless it is running, and makes it the session's choice.
func Ensure(ctx context.Context, h home.Home, c *client.Client, envelope wire.Envelope, wanted Options) error {
	err := HostOf(h, envelope.Session).Ensure(ctx, c, envelope, func() (host.Command, error) {
		executable, err := chromium.Find() // here, since the host runs in another folder
		args := []string{HostCommand, fmt.Sprintf("--headed=%t", wanted.Headed), fmt.Sprintf("--ignore-https-errors=%t", wanted.IgnoreHTTPSErrors), executable}
		if wanted.Proxy != "" {
			args = append(args, "--proxy="+wanted.Proxy)
		}
		if wanted.Name != "" {
			args = append(args, "--session-name="+wanted.Name)
		}
		return host.Command{Args: args}, errors.Join(err, sweep(h))
	})
	if err != nil && ctx.Err() == nil {
		return wire.Errorf(wire.NoBrowser, "Cannot launch a browser: %v", err)
	} else if err != nil {
		return ctx.Err()
	}
	return cmp.Or(CheckName(h, envelope.Session, wanted.Name), wanted.check(h, envelope.Session))
}

// CheckName fails if the session's running browser does not keep its login under the name, which would otherwise be lost unnoticed.
func CheckName(h home.Home, session, name string) error {
	kept, err := os.ReadFile(filepath.Join(HostOf(h, session).Path(""), nameFile))
	if name != "" && (err != nil || string(kept) != name) {
		return wire.Errorf(wire.InvalidArgument, "This session's browser was not launched with the session name %.80q. Close it first, or use another session.", name)
	}
	return nil
}

// AwaitExit waits until the browser of a session that has ended is gone, with its profile, if it had one.
func AwaitExit(ctx context.Context, h home.Home, session string) error {
	host := HostOf(h, session)
	if err := host.AwaitExit(ctx); err != nil {
		return err
	}
	return os.RemoveAll(host.Path("")) // what a host that was killed left behind
}
