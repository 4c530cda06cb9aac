package cli

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/relay/app/client"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/files"
	"pi-browser/relay/home"
	"pi-browser/relay/router"
	"pi-browser/relay/unpacked"
)

func maintenanceCommands() []*cli.Command {
	return append([]*cli.Command{
		withFlags(command("setup", "", "Write the paired extension, and say how to load it.", 0, 0, setup), placeFlags()...),
		command("pair", "", "Print the code that pairs an extension from a store, or an unpaired one.", 0, 0, pair),
		withFlags(command("doctor", "", "Check each link from this program to a tab.", 0, 0, doctor),
			&cli.BoolFlag{Name: selfTestFlag, Usage: "Also try clicks, keys, popups, files and tidying, on pages of its own"}),
		command("serve", "", "Run the relay in the foreground.", 0, 0, func(in invocation) error { return daemon.Serve(in.ctx, in.home) }),
		group("daemon", "Control the relay, which any client starts when it needs it.",
			command("status", "", "Say whether it is running.", 0, 0, daemonStatus),
			command("start", "", "Start it unless it is running.", 0, 0, daemonStart),
			command("stop", "", "Stop it.", 0, 0, daemonStop),
			command("restart", "", "Stop it and start it again.", 0, 0, daemonRestart)),
		command("uninstall", "", "List what pi-browser has stored. With --force, end every session, stop the relay and delete that.",
			0, 0, connected(uninstall)),
		completionCommand(),
	}, hiddenCommands()...)
}

const setupText = `Load the extension, once, in the browser you are signed in to:

  1. Open chrome://extensions (or edge://extensions) and turn on Developer mode.
  2. Choose "Load unpacked" and pick this folder (%s takes a pasted path):

     %s

  3. Check it with "/chrome doctor" in Pi, or "pi-browser doctor".

That folder holds your pairing secret, so loading it is all the pairing there is.
If it is loaded already, there is nothing to do: it follows upgrades by itself.`

const movedText = `

The port has changed. A browser that was paired by a code needs a new one: run "/chrome pair" in Pi, or "pi-browser pair".`

// Each system's folder dialog hides the config folder.
var pathKeys = map[string]string{"darwin": "Cmd+Shift+G", "windows": "Alt+D"}

func setup(in invocation) error {
	wanted, err := home.WantedPort()
	if err != nil {
		return usageError{err}
	}
	if err := placeBrowser(in); err != nil {
		return err
	}
	pairing, err := in.home.Pairing()
	if err != nil {
		return err
	}
	moving := wanted != 0 && wanted != pairing.Port
	// The relay of another build must go too. Losing it is what makes a loaded extension look at its folder.
	if moving || unpacked.OfAnotherBuild(in.home) {
		if err := daemon.Stop(in.ctx, in.home); err != nil {
			return err
		}
	}
	if moving {
		pairing.Port = wanted
		if err := in.home.SavePairing(pairing); err != nil {
			return err
		}
	}
	if err := unpacked.Install(in.home); err != nil {
		return err
	}
	dir := in.home.ExtensionDir()
	text := fmt.Sprintf(setupText, cmp.Or(pathKeys[runtime.GOOS], "Ctrl+L"), dir)
	if pairing.Remote {
		text = remoteSetupText(dir, pairing)
	}
	in.print(text+when(moving, movedText), struct {
		ExtensionDir string `json:"extensionDir"`
		Port         int    `json:"port"`
		Remote       bool   `json:"remote,omitzero"`
	}{dir, pairing.Port, pairing.Remote})
	return nil
}

// pair prints the code that extension/src/pairing.ts reads. It is one word, so that a double click selects it.
func pair(in invocation) error {
	if err := placeBrowser(in); err != nil {
		return err
	}
	relay, err := daemon.Connect(in.ctx, in.home) // the extension tries the code before it keeps it
	if err != nil {
		return err
	}
	defer relay.Close()
	pairing, err := in.home.Pairing()
	if err != nil {
		return err
	}
	if !in.Bool("json") { // on stderr, so that the code can be piped to the clipboard
		fmt.Fprint(os.Stderr, "Click pi-browser in the browser's toolbar, and paste this code there.\n",
			"It holds your pairing secret, so put it nowhere else.\n\n",
			when(pairing.Remote, "It is for a browser on another machine. First forward the port from there, as with:\n"+router.ForwardCommand(pairing)+"\n\n"))
	}
	code := fmt.Sprintf("pibrowser_%s%d_%s_end", when(pairing.Remote, "remote_"), pairing.Port, pairing.Secret)
	in.print(code, struct {
		Code string `json:"code"`
		Port int    `json:"port"`
	}{code, pairing.Port})
	return nil
}

const uninstalledText = `The relay has stopped, and what was stored in %s is deleted. Two steps are yours:

  1. Remove pi-browser at chrome://extensions, in each browser that has it.
  2. If Pi has the package, find it with "pi list" and run "pi remove" on it. Otherwise delete %s.`

// homeContents is what a home holds.
type homeContents struct {
	Removed bool     `json:"removed"`
	Paths   []string `json:"paths"`
	Kept    []string `json:"kept,omitempty"` // the user's own, in our folders
}

func contentsOf(h home.Home) (s homeContents) {
	s.Paths, s.Kept = h.Contents(append(unpacked.Installed(h), files.Store{Output: h.OutputDir()}.Outputs()...))
	return s
}

func (s homeContents) noteOfKept() string {
	return when(len(s.Kept) > 0, "\n\nThese stay, since pi-browser has no record of writing them, or they have changed:\n\n  "+strings.Join(s.Kept, "\n  "))
}

func uninstall(c caller) error {
	if !c.Bool("force") {
		result := contentsOf(c.home)
		c.print("With --force, this ends every session, stops the relay, and deletes the pairing, saved logins and output:\n\n  "+
			strings.Join(result.Paths, "\n  ")+result.noteOfKept(), result)
		return nil
	}
	// This closes agents' tabs and launched browsers. A home too damaged to start a relay must be removable all the same.
	sessions, _, _ := c.sessions()
	for _, s := range sessions {
		c.end(s.ID)
	}
	if err := daemon.Stop(c.ctx, c.home); err != nil {
		return err
	}
	result := contentsOf(c.home)
	result.Removed = true
	if err := c.home.Remove(result.Paths); err != nil {
		return err
	}
	program, _ := os.Executable() // it is only advice
	c.print(fmt.Sprintf(uninstalledText, c.home, program)+result.noteOfKept(), result)
	return nil
}

// relayState is what the daemon commands print.
type relayState struct {
	Running bool `json:"running"`
	*daemon.Info
	PairingFile string `json:"pairingFile"`
}

func daemonStatus(in invocation) error { return in.describeRelay(daemon.Dial(in.ctx, in.home)) }
func daemonStart(in invocation) error  { return in.describeRelay(daemon.Connect(in.ctx, in.home)) }

func daemonStop(in invocation) error {
	wasRunning := daemon.Alive(in.home)
	if err := daemon.Stop(in.ctx, in.home); err != nil || !wasRunning {
		return in.describeRelay(nil, err)
	}
	in.print("The relay has stopped. Any command that needs it starts it.", relayState{PairingFile: in.home.Path(home.PairingFile)})
	return nil
}

// describeRelay takes a nil client for no relay.
func (in invocation) describeRelay(c *client.Client, err error) error {
	if err != nil {
		return err
	}
	state := relayState{PairingFile: in.home.Path(home.PairingFile)}
	if c == nil {
		in.print("The relay is not running. Any command that needs it starts it.", state)
		return nil
	}
	defer c.Close()
	if mismatch := c.Relay.RelayMismatch(); mismatch != nil {
		fmt.Fprintln(os.Stderr, mismatch)
	}
	info, err := daemon.Describe(in.ctx, c)
	if err != nil {
		return err
	}
	state.Running, state.Info = true, &info
	in.print(fmt.Sprintf("The relay %s is running on 127.0.0.1:%d (pid %d).", info.Version, info.Port, info.PID), state)
	return nil
}

func daemonRestart(in invocation) error {
	if err := daemon.Stop(in.ctx, in.home); err != nil {
		return err
	}
	return daemonStart(in)
}
