package files

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"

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
	path, err := absolute(call.Envelope, given)
	if err != nil {
		return "", err
	}
	var args pathArguments
	if wire.ParseJSON(call.Body, &args) != nil || !args.include(call.Envelope, path, use) {
		return "", fmt.Errorf("the call did not name %s", path)
	}
	if given != "" && os.IsPathSeparator(given[len(given)-1]) {
		return "", fmt.Errorf("%s names a folder; add a file name", given)
	}
	return path, nil
}

func (a pathArguments) include(caller wire.Envelope, path string, use access) bool {
	for _, step := range a.Steps {
		if step.Args.include(caller, path, use) {
			return true
		}
	}
	return slices.ContainsFunc(use(a), func(given string) bool {
		named, err := absolute(caller, given)
		return given != "" && err == nil && named == path
	})
}

// UserHome returns this process's home folder, or nothing if it has none.
func UserHome() string {
	if dir, err := os.UserHomeDir(); err == nil {
		return dir
	}
	if account, err := user.Current(); err == nil {
		return account.HomeDir
	}
	return ""
}

func inHome(path string) bool { return len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) }

// ExpandHome replaces the ~ of a path that starts with ~/.
func ExpandHome(path, userHome string) string {
	if !inHome(path) || userHome == "" {
		return path
	}
	return filepath.Join(userHome, path[1:])
}

func absolute(caller wire.Envelope, given string) (string, error) {
	path := ExpandHome(given, cmp.Or(caller.UserHome, UserHome())) // the protocol lets a client leave its own out
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path), nil
	case inHome(path):
		return "", fmt.Errorf("%s is in a home folder, and the client has none", path)
	case !filepath.IsAbs(caller.Dir):
		return "", fmt.Errorf("%s is relative, and the client did not say what to", path)
	}
	return filepath.Join(caller.Dir, path), nil
}
