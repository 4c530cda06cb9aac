// Command pi-browser is the relay, and the command line that talks to it.
package main

import (
	"os"

	"pi-browser/relay/cli"
)

func main() { os.Exit(cli.Main(os.Args)) }
