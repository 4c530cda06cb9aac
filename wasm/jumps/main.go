// Command jumps rewrites a module from Go's compiler in place, so that it runs faster and means the same.
//
// WebAssembly has no goto, so Go compiles each jump as "set the number of the target, and go back to the table at the function's start".
// Where the target lies ahead, one plain branch does the same. This is known as jump threading.
package main

import (
	"log"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: jumps FILE.wasm")
	}
	module, err := os.ReadFile(os.Args[1])
	if err == nil {
		module, err = threadModule(module)
	}
	if err == nil {
		err = os.WriteFile(os.Args[1], module, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}
