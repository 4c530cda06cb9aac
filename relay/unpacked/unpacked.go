// Package unpacked carries the built extension inside the binary, and lays it out for the browser to load.
package unpacked

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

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

// Install writes the extension and the home's pairing to the home's extension folder.
func Install(h home.Home) error {
	files, err := contents(h)
	if err != nil {
		return err
	}
	if OfAnotherBuild(h) {
		err = prune(h, files)
	}
	for name, content := range files {
		if name != buildFile && err == nil {
			err = write(h, name, content)
		}
	}
	if err != nil {
		return err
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
	return err == nil && theirs != nil && !bytes.Equal(ours, theirs)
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

// prune removes the files that only an earlier build had.
func prune(h home.Home, kept map[string][]byte) error {
	return fs.WalkDir(os.DirFS(h.ExtensionDir()), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, keep := kept[name]; err != nil || keep || entry.IsDir() {
			return err
		}
		return os.Remove(filepath.Join(h.ExtensionDir(), name))
	})
}

// read returns nil for a file that cannot be read.
func read(h home.Home, name string) []byte {
	content, _ := os.ReadFile(filepath.Join(h.ExtensionDir(), name))
	return content
}

func write(h home.Home, name string, content []byte) error {
	if bytes.Equal(read(h, name), content) {
		return nil
	}
	path := filepath.Join(h.ExtensionDir(), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return home.WriteFile(path, content)
}
