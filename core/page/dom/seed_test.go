package dom

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(200) }
