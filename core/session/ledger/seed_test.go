package ledger

import "pi-browser/testharness/rig/seeded"

func init() { seeded.Checks(2000) }
