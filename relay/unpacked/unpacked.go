// Package unpacked carries the built extension inside the binary, and lays it out for the browser to load.
package unpacked

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/mod/semver"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// build.sh fills this folder before it builds the binary.
//
//go:embed all:built
var built embed.FS

// buildFile names the build in a folder. A loaded extension reloads itself when that changes, so it is written last.
const buildFile = "build.txt"

// File returns one of the built files.
func File(name string) ([]byte, error) { return built.ReadFile("built/" + name) }

// Install writes the extension and the home's pairing to the home's extension folder. It replaces and removes only files of ours.
func Install(h home.Home) error {
	files, err := contents(h)
	if err != nil {
		return err
	}
	names, earlier := slices.Sorted(maps.Keys(files)), installed(h)
	if err := checkVacant(h, names, earlier); err != nil {
		return err
	}
	for _, name := range earlier {
		if slices.Contains(names, name) || name == listFile {
			continue
		}
		if err := os.Remove(pathOf(h, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	// The list comes first, so that what an interrupted run leaves is known for ours.
	if err := write(h, listFile, wire.JSON(list{listVersion, names})); err != nil {
		return err
	}
	for _, name := range names {
		if name == buildFile {
			continue
		}
		if err := write(h, name, files[name]); err != nil {
			return err
		}
	}
	return write(h, buildFile, files[buildFile])
}

// Current reports whether the extension folder holds what Install would write.
func Current(h home.Home) (bool, error) {
	files, err := contents(h)
	for name, content := range files {
		if !bytes.Equal(read(h, name), content) {
			return false, nil
		}
	}
	return err == nil, err
}

// OfAnotherBuild reports whether the home has an extension folder that another build of the program wrote.
func OfAnotherBuild(h home.Home) bool {
	ours, err := File(buildFile)
	theirs := read(h, buildFile)
	return err == nil && theirs != nil && !bytes.Equal(ours, theirs) && installed(h) != nil
}

// Upgrade installs over the folder of another build, unless that is of a newer version, and reports whether it did.
func Upgrade(h home.Home) (bool, error) {
	var manifest struct {
		Version string `json:"version"`
	}
	_ = wire.ParseJSON(read(h, "manifest.json"), &manifest) // a damaged one counts as the oldest
	if !OfAnotherBuild(h) || semver.Compare("v"+manifest.Version, "v"+wire.Version) > 0 {
		return false, nil
	}
	return true, Install(h)
}

// contents returns the folder's files by their names within it.
func contents(h home.Home) (map[string][]byte, error) {
	pairing, err := os.ReadFile(h.Path(home.PairingFile))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{home.PairingFile: pairing}
	embedded, _ := fs.Sub(built, "built") // the name is valid
	err = fs.WalkDir(embedded, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == ".keep" {
			return err
		}
		files[name], err = fs.ReadFile(embedded, name)
		return err
	})
	if files[buildFile] == nil {
		return nil, errors.New("this binary was built without the extension; build it with ./build.sh")
	}
	return files, err
}

func pathOf(h home.Home, name string) string { return filepath.Join(h.ExtensionDir(), name) }

// read returns nil for a file that cannot be read.
func read(h home.Home, name string) []byte {
	content, _ := os.ReadFile(pathOf(h, name))
	return content
}

func write(h home.Home, name string, content []byte) error {
	if bytes.Equal(read(h, name), content) {
		return nil
	}
	path := pathOf(h, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return home.WriteFile(path, content)
}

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
