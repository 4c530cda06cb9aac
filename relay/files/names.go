package files

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/wire"
)

// pathArguments are the places where arguments can name a file.
type pathArguments struct {
	Path  any      `json:"path"` // that of a drag is a list of points
	Files []string `json:"files"`
	Image string   `json:"image"`
	Steps []struct {
		Args pathArguments `json:"args"`
	} `json:"steps"`
}

// access picks the paths that arguments name for one kind of use.
type access func(pathArguments) []string

func writing(a pathArguments) []string {
	path, _ := a.Path.(string)
	return []string{path}
}

func reading(a pathArguments) []string { return slices.Concat(writing(a), a.Files, []string{a.Image}) }

// named returns a path as an absolute one, if the call named it for that use.
func named(call wire.Frame, given string, use access) (string, error) {
	path, err := absolute(call.Dir, given)
	if err != nil {
		return "", err
	}
	var args pathArguments
	if wire.ParseJSON(call.Body, &args) != nil || !args.include(call.Dir, path, use) {
		return "", fmt.Errorf("the call did not name %s", path)
	}
	if given != "" && os.IsPathSeparator(given[len(given)-1]) {
		return "", fmt.Errorf("%s names a folder; add a file name", given)
	}
	return path, nil
}

func (a pathArguments) include(dir, path string, use access) bool {
	for _, step := range a.Steps {
		if step.Args.include(dir, path, use) {
			return true
		}
	}
	return slices.ContainsFunc(use(a), func(given string) bool {
		named, err := absolute(dir, given)
		return given != "" && err == nil && named == path
	})
}

func absolute(dir, path string) (string, error) {
	if rest, inHome := strings.CutPrefix(path, "~"); inHome && rest != "" && os.IsPathSeparator(rest[0]) {
		userHome, err := os.UserHomeDir()
		return filepath.Join(userHome, rest), err
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	if !filepath.IsAbs(dir) {
		return "", fmt.Errorf("%s is relative, and the client did not say what to", path)
	}
	return filepath.Join(dir, path), nil
}

// create makes a new file in the output folder. Its name may come from a page, which must not steer where it goes or hide it.
func (s Store) create(name string) (*os.File, error) {
	if err := os.MkdirAll(s.Output, 0o700); err != nil {
		return nil, err
	}
	const longest = 50 // of up to four bytes each
	plain := []rune(strings.Map(func(r rune) rune {
		if r == '.' || r == '-' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return r
		}
		return '_'
	}, name))
	name = cmp.Or(strings.Trim(string(plain[max(0, len(plain)-longest):]), ".-"), "file")
	extension := filepath.Ext(name)
	return os.CreateTemp(s.Output, strings.TrimSuffix(name, extension)+"-*"+extension)
}
