//go:build wasip1

// Command wasm is the core as a WASI module: frames come in on stdin and go out on stdout.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"pi-browser/core"
)

func main() {
	paceCollections(0)
	// A blocking read would stop every goroutine and timer, not just the reader.
	if err := syscall.SetNonblock(0, true); err != nil {
		panic(err)
	}
	if err := core.Run(context.Background(), os.NewFile(0, "stdin"), os.Stdout); err != nil {
		os.Stderr.WriteString(err.Error() + "\n")
		os.Exit(1)
	}
}

// paceCollections lets the heap grow by as much as reading a large page needs, and by a fifth beyond that. It runs again after each collection.
// With one thread, all work is slow while one is under way; yet memory that has once been taken is never given back.
func paceCollections(int) {
	const headroom, leastPercent, leastHeap = 16 << 20, 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*headroom/max(live[0].Value.Uint64(), leastHeap))))
	runtime.AddCleanup(new([64]byte), paceCollections, 0)
}
