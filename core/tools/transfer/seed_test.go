package transfer

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(200) }
