package policy

import "pi-browser/testharness/rig/seeded"

func init() { seeded.Checks(1000) }
