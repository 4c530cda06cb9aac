// Package files does a core's file work: only at paths that the call named, or in our own output folder.
package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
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

// Serve answers a file frame that needs no other before or after it.
func (s Store) Serve(call, frame wire.Frame) wire.Frame {
	return s.For(context.Background(), call)(frame)
}

func (j *job) serve(frame wire.Frame) wire.Frame {
	var request wire.FileRequest
	var answer any
	err := wire.ParseJSON(frame.Body, &request)
	switch {
	case err != nil:
	case frame.Method == wire.FileStat && request.Writing:
		answer, err = j.occupant(request)
	case frame.Method == wire.FileStat:
		answer, err = j.stat(request.Path)
	case frame.Method == wire.FileRead:
		var chunk []byte
		if chunk, err = read(j.call, request); err == nil {
			return wire.Frame{Kind: wire.KindResult, ID: frame.ID, Blob: chunk}
		}
	case frame.Method == wire.FileWrite:
		answer, err = j.write(request, frame.Blob)
	case frame.Method == wire.FileMove && request.Download != nil:
		answer, err = j.move(request)
	case frame.Method == wire.FileSecrets && j.home() != "":
		answer, err = j.home().Secrets()
	case frame.Method == wire.FileClassify:
		answer, err = j.classify(request)
	default:
		err = fmt.Errorf("unknown or malformed file request %.40q", frame.Method)
	}
	return wire.Result(frame.ID, answer, err)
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
	if err == nil {
		_, err = ordinary(path)
	}
	if err != nil {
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
