package unpacked

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

const (
	// listFile names the files that we put in the folder. Any other there is the user's.
	listFile    = "installed.json"
	listVersion = 1
)

type list struct {
	Version int      `json:"version"`
	Files   []string `json:"files"`
}

// The bundler names shared code after its content, so each build has chunks of its own.
var chunk = regexp.MustCompile(`^pages/chunk-[A-Z0-9]{8}\.js$`)

// installed returns the names of our files in the extension folder, or nil if we never wrote to it.
func installed(h home.Home) (names []string) {
	var listed list
	if wire.ParseJSON(read(h, listFile), &listed) != nil || !slices.Contains(listed.Files, home.PairingFile) {
		listed = list{}
	}
	// A folder of ours whose list is missing or damaged is told by its copy of the pairing, and its files by this build's names.
	if listed.Files == nil && !home.Home(h.ExtensionDir()).HasPairing() {
		return nil
	}
	_ = fs.WalkDir(os.DirFS(h.ExtensionDir()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // what cannot be read stays
		}
		known := slices.Contains(listed.Files, name) || listed.Files == nil && isBuilt(name)
		if known || name == listFile || name == home.PairingFile || chunk.MatchString(name) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func isBuilt(name string) bool {
	_, err := fs.Stat(built, "built/"+name)
	return err == nil && name != ".keep"
}

// Installed returns the paths of our files in the extension folder.
func Installed(h home.Home) (paths []string) {
	for _, name := range installed(h) {
		paths = append(paths, pathOf(h, name))
	}
	return paths
}

// checkVacant fails if the folder is the user's, or has a file of theirs under one of the wanted names.
func checkVacant(h home.Home, wanted, ours []string) error {
	const advice = "Move it, or set PI_BROWSER_HOME to a new folder"
	entries, _ := os.ReadDir(h.ExtensionDir()) // if it cannot be read, writing says why
	isContent := func(entry fs.DirEntry) bool {
		return entry.Name() != ".DS_Store" && !home.Owns("extension/"+entry.Name())
	}
	if ours == nil && slices.ContainsFunc(entries, isContent) {
		return fmt.Errorf("%s holds files that pi-browser did not write, so the extension cannot go there. %s", h.ExtensionDir(), advice)
	}
	for _, name := range wanted {
		if _, err := os.Lstat(pathOf(h, name)); err == nil && !slices.Contains(ours, name) {
			return fmt.Errorf("pi-browser did not write %s, and needs that name for a file of its own. %s", pathOf(h, name), advice)
		}
	}
	return nil
}
