// Package files does a core's file work: only at paths that the call named, or in our own output folder.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pi-browser/core/wire"
)

// How long files in the output folder are kept.
const keepOutput = 7 * 24 * time.Hour

// Store writes files for calls.
type Store struct {
	Output string // the folder for files that a call gave no path for
}

// Serve answers a core's file frame.
func (s Store) Serve(call, request wire.Frame) wire.Frame {
	var chunk wire.FileChunk
	if err := wire.ParseJSON(request.Body, &chunk); err != nil || request.Method != wire.FileWrite {
		return wire.Result(request.ID, nil, fmt.Errorf("unknown or malformed file request %.40q", request.Method))
	}
	file, err := s.open(call, chunk)
	if err != nil {
		return wire.Result(request.ID, nil, err)
	}
	_, err = file.Write(request.Blob)
	return wire.Result(request.ID, file.Name(), errors.Join(err, file.Close()))
}

func (s Store) open(call wire.Frame, chunk wire.FileChunk) (*os.File, error) {
	if chunk.Path == "" {
		if err := os.MkdirAll(s.Output, 0o700); err != nil {
			return nil, err
		}
		extension := filepath.Ext(chunk.Name)
		return os.CreateTemp(s.Output, strings.TrimSuffix(chunk.Name, extension)+"-*"+extension)
	}
	path, err := absolute(call.Dir, chunk.Path)
	if err != nil {
		return nil, err
	}
	if !names(call, path) && (!chunk.Append || filepath.Dir(path) != s.Output) {
		return nil, fmt.Errorf("the call did not name %s", path)
	}
	// Opening a pipe would hold up every call to this browser.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	if chunk.Append {
		return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.Create(path)
}

func absolute(dir, path string) (string, error) {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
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

// pathArguments are the places where arguments can name a file.
type pathArguments struct {
	Path  any `json:"path"` // that of a drag is a list of points
	Steps []struct {
		Args pathArguments `json:"args"`
	} `json:"steps"`
}

func names(call wire.Frame, path string) bool {
	var args pathArguments
	return wire.ParseJSON(call.Body, &args) == nil && args.include(call.Dir, path)
}

func (a pathArguments) include(dir, path string) bool {
	for _, step := range a.Steps {
		if step.Args.include(dir, path) {
			return true
		}
	}
	given, _ := a.Path.(string)
	named, err := absolute(dir, given)
	return given != "" && err == nil && named == path
}

// Prune removes old files from the output folder.
func (s Store) Prune() error {
	entries, err := os.ReadDir(s.Output)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && time.Since(info.ModTime()) > keepOutput {
			err = errors.Join(err, os.Remove(filepath.Join(s.Output, entry.Name())))
		}
	}
	return err
}
