//go:build !windows

package home

// MakePrivate has nothing to do: a temporary file is made with mode 0600.
func MakePrivate(string) error { return nil }
