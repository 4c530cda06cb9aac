// Package seeded makes property tests repeatable.
package seeded

import (
	"flag"
	"strconv"

	_ "pgregory.net/rapid" // declares the flags
)

// Checks has each property tried on that many cases, the same in every run, unless -rapid.seed asks for others. Call it from init.
func Checks(count int) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(count), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
