package cli

import (
	"fmt"
	"os"
	"strings"

	"pi-browser/relay/app/daemon"
	"pi-browser/relay/files"
	"pi-browser/relay/home"
	"pi-browser/relay/unpacked"
)

const uninstalledText = `The relay has stopped, and what was stored in %s is deleted. Two steps are yours:

  1. Remove pi-browser at chrome://extensions, in each browser that has it.
  2. If Pi has the package, find it with "pi list" and run "pi remove" on it. Otherwise delete %s.`

// stored is what a home holds.
type stored struct {
	Removed bool     `json:"removed"`
	Paths   []string `json:"paths"`
	Kept    []string `json:"kept,omitempty"` // the user's own, in our folders
}

func storedIn(h home.Home) (s stored) {
	s.Paths, s.Kept = h.Contents(append(unpacked.Installed(h), files.Store{Output: h.OutputDir()}.Outputs()...))
	return s
}

func (s stored) noteOfKept() string {
	return when(len(s.Kept) > 0, "\n\nThese stay, since pi-browser has no record of writing them, or they have changed:\n\n  "+strings.Join(s.Kept, "\n  "))
}

func uninstall(c caller) error {
	if !c.Bool("force") {
		result := storedIn(c.home)
		c.print("With --force, this ends every session, stops the relay, and deletes the pairing, saved logins and output:\n\n  "+
			strings.Join(result.Paths, "\n  ")+result.noteOfKept(), result)
		return nil
	}
	// This closes agents' tabs and launched browsers. A home too damaged to start a relay must be removable all the same.
	sessions, _, _ := c.sessions()
	for _, s := range sessions {
		c.end(s.ID)
	}
	if _, err := daemon.Stop(c.ctx, c.home); err != nil {
		return err
	}
	result := storedIn(c.home)
	result.Removed = true
	if err := c.home.Remove(result.Paths); err != nil {
		return err
	}
	program, _ := os.Executable() // it is only advice
	c.print(fmt.Sprintf(uninstalledText, c.home, program)+result.noteOfKept(), result)
	return nil
}
