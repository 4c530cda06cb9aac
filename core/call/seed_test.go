package call

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(200) }
