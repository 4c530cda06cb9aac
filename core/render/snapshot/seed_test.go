package snapshot

import "pi-browser/testharness/rig/seeded"

func init() { seeded.Checks(300) }
