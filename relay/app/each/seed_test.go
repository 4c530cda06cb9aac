package each

import "pi-browser/testharness/rig/seeded"

func init() { seeded.Checks(100) }
