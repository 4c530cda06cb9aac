package ledger

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(2000) }
