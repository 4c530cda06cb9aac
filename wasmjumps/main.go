// Command wasmjumps rewrites a module from Go's compiler in place, so that it runs faster and means the same.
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
		log.Fatal("usage: wasmjumps FILE.wasm")
	}
	if err := rewrite(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func rewrite(path string) error {
	module, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	threaded, err := threadModule(module)
	if err != nil {
		return err
	}
	return os.WriteFile(path, threaded, 0o600)
}
