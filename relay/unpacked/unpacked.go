// Package unpacked carries the built extension inside the binary, and lays it out for the browser to load.
package unpacked

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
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
	ours, err := built.ReadFile("built/" + buildFile)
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
		if err == nil && !entry.IsDir() && name != ".keep" {
			files[name], err = fs.ReadFile(embedded, name)
		}
		return err
	})
	if files[buildFile] == nil {
		return nil, errors.New("this binary was built without the extension; build it with ./build.sh")
	}
	return files, err
}

func pathOf(h home.Home, name string) string {
	return filepath.Join(h.ExtensionDir(), filepath.FromSlash(name))
}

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
