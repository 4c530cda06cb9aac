package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// put makes a file in the session's folder, and returns how a receiver lists it.
func (s scene) put(name, kind, content string) string {
	s.Helper()
	if err := os.WriteFile(filepath.Join(s.Dir, name), []byte(content), 0o600); err != nil {
		s.Fatal(err)
	}
	return fmt.Sprintf("%s %s %x", name, kind, sha256.Sum256([]byte(content)))
}

// holds checks a file's content.
func (s scene) holds(path, want string) {
	s.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		s.Fatalf("%s holds %.100q (%v), want %.100q", path, got, err, want)
	}
}

// saved checks that the latest reply names one file, which holds that, and returns its path.
func (s scene) saved(want string) string {
	s.Helper()
	if len(s.Last.Files) != 1 {
		s.Fatalf("the reply's files are %q", s.Last.Files)
	}
	s.Has(s.Last.Files[0])
	s.holds(s.Last.Files[0], want)
	return s.Last.Files[0]
}

// savedFile returns the content of the latest reply's last file.
func (s scene) savedFile() string {
	s.Helper()
	if len(s.Last.Files) == 0 {
		s.Fatal("the reply names no file")
	}
	content, err := os.ReadFile(s.Last.Files[len(s.Last.Files)-1])
	if err != nil {
		s.Fatal(err)
	}
	return string(content)
}
