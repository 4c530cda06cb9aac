// Command pi-browser is the relay, and the command line that talks to it.
package main

import (
	"os"
	"strings"
	"unsafe"

	"pi-browser/relay/app/cli"
)

func main() { os.Exit(cli.Main(takeArguments())) }

// takeArguments returns a copy of the arguments, and blanks the address of --cdp in the original, which
// is the very memory that other users' process listings read. It may hold a token, and `mcp` runs for hours.
func takeArguments() []string {
	args := make([]string, len(os.Args))
	for i, arg := range os.Args {
		args[i] = strings.Clone(arg)
		name, address, _ := strings.Cut(arg, "=")
		if i > 0 && isCDPFlag(args[i-1]) {
			address = arg
		} else if !isCDPFlag(name) {
			continue
		}
		copy(unsafe.Slice(unsafe.StringData(address), len(address)), strings.Repeat("*", len(address)))
	}
	return args
}

func isCDPFlag(word string) bool { return word == "--cdp" || word == "-cdp" }
