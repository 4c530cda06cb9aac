package cli

import (
	"fmt"
	"os"

	"pi-browser/relay/app/daemon"
)

// pair prints the code that extension/src/pairing.ts reads. It is one word, so that a double click selects it.
func pair(in invocation) error {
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
		fmt.Fprint(os.Stderr, "Click pi-browser in the browser's toolbar, and paste this code there.\nIt holds your pairing secret, so put it nowhere else.\n\n")
	}
	code := fmt.Sprintf("pibrowser_%d_%s_end", pairing.Port, pairing.Secret)
	in.print(code, struct {
		Code string `json:"code"`
		Port int    `json:"port"`
	}{code, pairing.Port})
	return nil
}
