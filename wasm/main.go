//go:build wasip1

// Command wasm is the core as a WASI module: frames come in on stdin and go out on stdout.
package main

import (
	"context"
	"os"
	"syscall"

	"pi-browser/core"
)

func main() {
	core.PaceCollections()
	// A blocking read would stop every goroutine and timer, not just the reader.
	if err := syscall.SetNonblock(0, true); err != nil {
		panic(err)
	}
	if err := core.Run(context.Background(), os.NewFile(0, "stdin"), os.Stdout); err != nil {
		os.Stderr.WriteString(err.Error() + "\n")
		os.Exit(1)
	}
}
