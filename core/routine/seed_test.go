package routine_test

import "pi-browser/testharness/rig/seeded"

func init() { seeded.Checks(500) }
