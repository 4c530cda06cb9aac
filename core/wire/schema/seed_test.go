package schema

import "pi-browser/testharness/seeded"

func init() { seeded.Checks(1000) }
