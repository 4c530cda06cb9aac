//go:build wasip1

// Command wasm is the core as a WASI module: frames come in on stdin and go out on stdout.
package main

import (
	"context"
	"os"
	"runtime"
	"syscall"

	"pi-browser/core"
)

func main() {
	// headroom is never touched. With one thread, all work is slow for as long as a collection is under
	// way, and counting this as live puts collections as far apart as reading a large page needs.
	headroom := make([]byte, 12<<20)
	// A blocking read would stop every goroutine and timer, not just the reader.
	if err := syscall.SetNonblock(0, true); err != nil {
		panic(err)
	}
	err := core.Run(context.Background(), os.NewFile(0, "stdin"), os.Stdout)
	runtime.KeepAlive(headroom)
	if err != nil {
		os.Stderr.WriteString(err.Error() + "\n")
		os.Exit(1)
	}
}
