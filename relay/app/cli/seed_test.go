package cli

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(1000) }
