package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"pi-browser/relay/app/daemon"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/link"
	"pi-browser/relay/router"
)

func placeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "remote", Usage: "The browser is on another machine; at first the default under SSH and WSL"},
		&cli.BoolFlag{Name: "local", Usage: "The browser is on this machine"},
	}
}

// placeBrowser records in the pairing whether the user's browser is on another machine.
// Unless a flag says, that stays as it is, or is guessed for a home that has not been set up.
func placeBrowser(in invocation) error {
	if in.Bool("remote") && in.Bool("local") {
		return usagef("give either --remote or --local")
	}
	pairing, err := in.home.Pairing()
	if err != nil {
		return err
	}
	remote := !in.Bool("local") && (in.Bool("remote") || pairing.Remote || !in.home.HasExtension() && isAwayFromDesk())
	if remote == pairing.Remote {
		return nil
	}
	if err := daemon.Stop(in.ctx, in.home); err != nil {
		return err
	}
	pairing.Remote = remote
	return in.home.SavePairing(pairing)
}

// isAwayFromDesk holds under SSH, in WSL, and in a container that has no browser.
func isAwayFromDesk() bool {
	if os.Getenv("SSH_CONNECTION") != "" || os.Getenv("WSL_DISTRO_NAME") != "" {
		return true
	}
	if _, err := chromium.Find(); err == nil {
		return false
	}
	_, noDocker := os.Stat("/.dockerenv")
	_, noPodman := os.Stat("/run/.containerenv")
	return noDocker == nil || noPodman == nil || os.Getenv("KUBERNETES_SERVICE_HOST") != ""
}

func remoteSetupText(dir string, pairing link.Pairing) string {
	return fmt.Sprintf(`This is set up for a browser on another machine. If it is on this one, run "pi-browser setup --local" (in Pi: /chrome setup local).

On the browser's machine:

  1. Copy this folder there, as with "scp -r". It holds your pairing secret.

     %s

  2. Open chrome://extensions (or edge://extensions), turn on Developer mode, choose "Load unpacked" and pick the copy.
  3. Forward port %d to the same port here, and leave that running. WSL does it by itself.

     %s

Then check it here with "/chrome doctor" in Pi, or "pi-browser doctor".
If that browser has the extension already, skip 1 and 2, and paste the code from "pi-browser pair" into it.`,
		dir, pairing.Port, router.ForwardCommand(pairing))
}
