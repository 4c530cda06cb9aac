package home

import (
	"os"

	"github.com/rogpeppe/go-internal/robustio"
)

// All that pi-browser puts in a home. The hosts' folders come first: a host that finds its own gone writes nothing more.
var ours = []string{
	"launched", "attached", "logins", "output", "extension", "running",
	"browsers.json", "handles.json", PairingFile, "relay.log",
	"handles.lock", "pairing.lock", "relay.lock", "start.lock", formatFile,
}

// Contents lists the paths that Remove would delete. PI_BROWSER_HOME may name a folder that holds other things too.
func (h Home) Contents() (paths []string) {
	for _, name := range ours {
		if _, err := os.Lstat(h.Path(name)); err == nil {
			paths = append(paths, h.Path(name))
		}
	}
	return paths
}

// Remove deletes the home's contents, and the folder if that leaves it empty.
func (h Home) Remove() error {
	for _, path := range h.Contents() {
		if err := robustio.RemoveAll(path); err != nil {
			return err
		}
	}
	if info, err := os.Lstat(string(h)); err == nil && info.IsDir() { // a link to it is the user's
		_ = os.Remove(string(h)) // it fails unless the folder is empty
	}
	return nil
}
