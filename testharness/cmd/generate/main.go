// Command generate writes the files that derive from the Go source. Run it from the repository's root.
package main

import (
	"log"
	"os"

	"pi-browser/testharness/generated"
)

func main() {
	files, err := generated.Files()
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(name, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
