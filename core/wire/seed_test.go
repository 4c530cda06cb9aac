package wire

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(500) }
