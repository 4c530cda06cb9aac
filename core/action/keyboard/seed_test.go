package keyboard

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(100) }
