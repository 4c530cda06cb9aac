package snapshot

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(300) }
