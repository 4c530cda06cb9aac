package rig

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Check ends the test if any of these failed.
func Check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// Has ends the test unless the text holds every part, and returns the text.
func Has(t testing.TB, text string, parts ...string) string {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%.3000s", part, text)
		}
	}
	return text
}

// Read returns the text of a file, and ends the test if it cannot.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	Check(t, err)
	return string(content)
}
