package cli

import (
	"fmt"
	"os"
	"strings"

	"pi-browser/relay/daemon"
)

const uninstalledText = `The relay has stopped, and what was stored in %s is deleted. Two steps are yours:

  1. Remove pi-browser at chrome://extensions, in each browser that has it.
  2. If Pi has the package, find it with "pi list" and run "pi remove" on it. Otherwise delete %s.`

func uninstall(c caller) error {
	result := struct {
		Removed bool     `json:"removed"`
		Paths   []string `json:"paths"`
	}{c.Bool("force"), c.home.Contents()}
	if !result.Removed {
		c.print("With --force, this ends every session, stops the relay, and deletes the pairing, saved logins and output:\n\n  "+
			strings.Join(result.Paths, "\n  "), result)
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
	if err := c.home.Remove(); err != nil {
		return err
	}
	program, _ := os.Executable() // it is only advice
	c.print(fmt.Sprintf(uninstalledText, c.home, program), result)
	return nil
}
