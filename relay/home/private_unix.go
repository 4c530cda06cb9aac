//go:build !windows

package home

// makePrivate has nothing to do: a temporary file is made with mode 0600.
func makePrivate(string) error { return nil }
