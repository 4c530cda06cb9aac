package host

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/home"
	"pi-browser/relay/host/cdphost"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/host/devtools"
)

const (
	// LaunchCommand is the hidden command that runs ServeLaunched.
	LaunchCommand = "host"

	launched = "launched"
	// networkFile, in a profile, holds the browser's switches for a proxy and certificates.
	networkFile = "pi-browser-network"
	// nameFile, in a profile, holds the name that the browser's login is kept under.
	nameFile = "pi-browser-name"
)

// LaunchOptions count when a browser starts.
type LaunchOptions struct {
	Headed            bool
	Name              string // with it, the browser's login is restored and saved by itself
	Proxy             string // as ParseProxy returns it
	IgnoreHTTPSErrors bool
}

// Launched returns the host of a session's own browser. Its path is the profile.
func Launched(h home.Home, session string) Process { return processFor(h, launched, session) }

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// LoginFile is where the login of a name is kept. The hash tells apart the names that a file system would not.
func LoginFile(h home.Home, name string) string {
	return h.Path("logins", fmt.Sprintf("%.40s-%.6x.json", unsafeInName.ReplaceAllString(name, "_"), sha256.Sum256([]byte(name))))
}

// ServeLaunched runs the session's browser until the session ends, and then removes its profile.
func ServeLaunched(ctx context.Context, h home.Home, envelope wire.Envelope, executable string, wanted LaunchOptions) error {
	process := Launched(h, envelope.Session)
	return process.run(ctx, envelope, func(options cdphost.Options) error {
		profile := process.Path("")
		defer removeProfile(profile)
		note := func(file, text string) error { return os.WriteFile(filepath.Join(profile, file), []byte(text), 0o600) }
		if err := errors.Join(os.Mkdir(profile, 0o700), note(nameFile, wanted.Name), note(networkFile, strings.Join(wanted.switches(), "\n"))); err != nil {
			return err
		}
		if err := chromium.NewProfile(profile); err != nil {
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

// removeProfile keeps trying, since the browser's helper processes write to the profile for a moment after it exits.
func removeProfile(profile string) {
	for deadline := time.Now().Add(5 * time.Second); os.RemoveAll(profile) != nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}

// removeStaleProfiles removes the profiles of hosts that were killed, since they may hold logins.
func removeStaleProfiles(h home.Home) error {
	entries, err := os.ReadDir(h.Path(launched))
	for _, entry := range entries {
		process := Process{h, launched, entry.Name()}
		if entry.IsDir() && home.Owns(launched+"/"+process.ID) && !process.Running() {
			removeProfile(process.Path(""))
		}
	}
	return err
}

// Launch starts the session's browser unless it is running, and makes it the session's choice.
func Launch(ctx context.Context, h home.Home, c *client.Client, envelope wire.Envelope, wanted LaunchOptions) error {
	err := Launched(h, envelope.Session).ensure(ctx, c, envelope, func() (command, error) {
		executable, err := chromium.Find() // here, since the host runs in another folder
		args := []string{LaunchCommand, executable}
		args = append(args, fmt.Sprintf("--headed=%t", wanted.Headed), fmt.Sprintf("--ignore-https-errors=%t", wanted.IgnoreHTTPSErrors))
		if wanted.Proxy != "" {
			args = append(args, "--proxy="+wanted.Proxy)
		}
		if wanted.Name != "" {
			args = append(args, "--session-name="+wanted.Name)
		}
		return command{args: args}, errors.Join(err, removeStaleProfiles(h))
	})
	if err != nil && ctx.Err() == nil {
		return wire.Errorf(wire.NoBrowser, "Cannot launch a browser: %v", err)
	}
	if err != nil {
		return ctx.Err()
	}
	return cmp.Or(CheckName(h, envelope.Session, wanted.Name), wanted.checkNetwork(h, envelope.Session))
}

// CheckName fails if the session's running browser does not keep its login under the name, which would otherwise be lost unnoticed.
func CheckName(h home.Home, session, name string) error {
	kept, err := os.ReadFile(filepath.Join(Launched(h, session).Path(""), nameFile))
	if name != "" && (err != nil || string(kept) != name) {
		return wire.Errorf(wire.InvalidArgument,
			"This session's browser was not launched with the session name %.80q. Close it first, or use another session.", name)
	}
	return nil
}

// AwaitExit waits until the browser of a session that has ended is gone, with its profile, if it had one.
func AwaitExit(ctx context.Context, h home.Home, session string) error {
	process := Launched(h, session)
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for ; process.Running(); time.Sleep(home.PollEvery) {
		if ctx.Err() != nil {
			return errors.New("the session has ended, but its launched browser is still running")
		}
	}
	return os.RemoveAll(process.Path("")) // what a host that was killed left behind
}

// ParseProxy returns a proxy's address as the browser takes it. The browser goes direct, without a word, if it cannot parse one.
func ParseProxy(text string) (string, error) {
	address, err := devtools.ParseURL(text)
	switch {
	case errors.Is(err, devtools.ErrPort):
		return "", err
	case err == nil && address.User != nil:
		return "", errors.New("cannot have a user name or password, since the browser takes none")
	case err != nil || strings.ContainsAny(address.Host, ";,=") || strings.Trim(address.RequestURI(), "/") != "":
		return "", errors.New("must be HOST:PORT, or an address such as socks5://HOST:PORT")
	case !slices.Contains([]string{"http", "https", "socks4", "socks5"}, address.Scheme):
		return "", errors.New("must be an http, https, socks4 or socks5 address")
	}
	return address.Scheme + "://" + address.Host, nil
}

func (o LaunchOptions) switches() (switches []string) {
	if o.Proxy != "" {
		switches = append(switches, "--proxy-server="+o.Proxy)
	}
	if o.IgnoreHTTPSErrors {
		switches = append(switches, "--ignore-certificate-errors")
	}
	return switches
}

// checkNetwork fails if the session's running browser was started without something that is asked for now.
func (o LaunchOptions) checkNetwork(h home.Home, session string) error {
	given, _ := os.ReadFile(filepath.Join(Launched(h, session).Path(""), networkFile)) // without the file, it was given none
	for _, wanted := range o.switches() {
		if !slices.Contains(strings.Fields(string(given)), wanted) {
			return wire.Errorf(wire.InvalidArgument,
				"This session's browser is running without that --proxy or --ignore-https-errors. Close it first, or use another session.")
		}
	}
	return nil
}
