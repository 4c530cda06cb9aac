package cli

import (
	"cmp"
	"fmt"
	"runtime"

	"pi-browser/relay/app/daemon"
	"pi-browser/relay/home"
	"pi-browser/relay/unpacked"
)

const setupText = `Load the extension, once, in the browser you are signed in to:

  1. Open chrome://extensions (or edge://extensions) and turn on Developer mode.
  2. Choose "Load unpacked" and pick this folder (%s takes a pasted path):

     %s

  3. Check it with "/chrome doctor" in Pi, or "pi-browser doctor".

That folder holds your pairing secret, so loading it is all the pairing there is.
If it is loaded already, there is nothing to do: it follows upgrades by itself.`

// Each system's folder dialog hides the config folder.
var pathKeys = map[string]string{"darwin": "Cmd+Shift+G", "windows": "Alt+D"}

func setup(in invocation) error {
	wanted, err := home.WantedPort()
	if err != nil {
		return usageError{err}
	}
	pairing, err := in.home.Pairing()
	if err != nil {
		return err
	}
	moving := wanted != 0 && wanted != pairing.Port
	// The relay of another build must go too. Losing it is what makes a loaded extension look at its folder.
	if moving || unpacked.OfAnotherBuild(in.home) {
		_, err = daemon.Stop(in.ctx, in.home)
	}
	if err == nil && moving {
		pairing.Port = wanted
		err = in.home.SavePairing(pairing)
	}
	if err == nil {
		err = unpacked.Install(in.home)
	}
	if err != nil {
		return err
	}
	dir := in.home.ExtensionDir()
	in.print(fmt.Sprintf(setupText, cmp.Or(pathKeys[runtime.GOOS], "Ctrl+L"), dir), struct {
		ExtensionDir string `json:"extensionDir"`
		Port         int    `json:"port"`
	}{dir, pairing.Port})
	return nil
}
