// Package files does a core's file work: only at paths that the call named, or in our own output folder.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/relay/files/secrets"
	"pi-browser/relay/home"
)

// Store reads, writes and moves files for calls.
type Store struct {
	Output string // a home's output folder, for files that a call gave no path for
}

// home is empty for a store with no output folder, which keeps no record.
func (s Store) home() home.Home {
	if s.Output == "" {
		return ""
	}
	return home.Home(filepath.Dir(s.Output))
}

// job is the file work of one call.
type job struct {
	Store
	ctx  context.Context
	call wire.Frame

	draft      *draft // a write whose last chunk has not come
	written    string // the file that was written last
	classifier *secrets.Classifier
}

// For returns what answers the file frames of a call, one at a time. Work that takes long is given up when ctx ends.
func (s Store) For(ctx context.Context, call wire.Frame) func(request wire.Frame) wire.Frame {
	classifier := &secrets.Classifier{Home: s.home(), Folders: []string{call.UserHome, UserHome(), call.Dir}}
	return (&job{Store: s, ctx: ctx, call: call, classifier: classifier}).serve
}

func (j *job) serve(frame wire.Frame) wire.Frame {
	answer, err := j.do(frame)
	return wire.Result(frame.ID, answer, err)
}

func (j *job) do(frame wire.Frame) (any, error) {
	var request wire.FileRequest
	if err := wire.ParseJSON(frame.Body, &request); err != nil {
		return nil, err
	}
	switch {
	case frame.Method == wire.FileStat && request.Writing:
		t, err := j.inspect(request)
		return wire.FileInfo{Path: t.path, Exists: t.present != nil, Ours: t.ours}, err
	case frame.Method == wire.FileStat:
		return j.stat(request.Path)
	case frame.Method == wire.FileRead:
		return read(j.call, request)
	case frame.Method == wire.FileWrite:
		return j.write(request, frame.Blob)
	case frame.Method == wire.FileMove && request.Download != nil:
		return j.move(request)
	case frame.Method == wire.FileSecrets && j.home() != "":
		return j.home().Secrets()
	case frame.Method == wire.FileClassify:
		return j.classify(request)
	}
	return nil, fmt.Errorf("unknown or malformed file request %.40q", frame.Method)
}

// ordinary returns what is at path, or nil. Opening anything but an ordinary file, such as a pipe, could take for ever.
func ordinary(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not an ordinary file", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	return info, nil
}

func (j *job) stat(given string) (wire.FileInfo, error) {
	path, err := named(j.call, given, reading)
	if err != nil {
		return wire.FileInfo{}, err
	}
	info, err := ordinary(path)
	if info == nil {
		return wire.FileInfo{Path: path}, err
	}
	file, err := os.Open(path) // a browser would take a file that it cannot read, and send nothing
	if err != nil {
		return wire.FileInfo{}, err
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return wire.FileInfo{
		Path: path, Exists: true, Name: info.Name(), Type: kind, Size: info.Size(), Modified: info.ModTime().UnixMilli(), Secret: j.classifier.Of(path),
	}, file.Close()
}

func read(call wire.Frame, request wire.FileRequest) ([]byte, error) {
	path, err := named(call, request.Path, reading)
	if err != nil {
		return nil, err
	}
	if _, err := ordinary(path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, max(request.Offset, 0), wire.FileChunk))
}

func (j *job) classify(request wire.FileRequest) (wire.FileClass, error) {
	var class wire.FileClass
	for _, path := range request.Paths {
		class.Secret = secrets.Stricter(class.Secret, j.classifier.Of(string(path)))
		if !request.Within {
			continue
		}
		inner, err := j.classifier.Within(j.ctx, string(path))
		if err != nil {
			return wire.FileClass{}, err
		}
		class.Secret = secrets.Stricter(class.Secret, inner)
	}
	return class, nil
}

// access picks the paths that arguments name for one kind of use.
type access func(wire.FileArguments) []string

func writing(a wire.FileArguments) []string {
	path, _ := a.Path.(string)
	paths := []string{path, a.To}
	for _, input := range a.Inputs {
		path, _ := input.(string)
		paths = append(paths, path)
	}
	return paths
}

func reading(a wire.FileArguments) []string {
	return slices.Concat(writing(a), a.Files, []string{a.Image, a.Compare})
}

// named returns a path as an absolute one, if the call named it for that use.
func named(call wire.Frame, given string, use access) (string, error) {
	path, err := absolute(call.Envelope, given)
	if err != nil {
		return "", err
	}
	if !names(call.FileArguments(), call.Envelope, path, use) {
		return "", fmt.Errorf("the call did not name %s", path)
	}
	if given != "" && os.IsPathSeparator(given[len(given)-1]) {
		return "", fmt.Errorf("%s names a folder; add a file name", given)
	}
	return path, nil
}

func names(a wire.FileArguments, caller wire.Envelope, path string, use access) bool {
	for _, step := range a.Steps {
		if names(step.Args, caller, path, use) {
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
