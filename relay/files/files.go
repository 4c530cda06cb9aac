// Package files does a core's file work: only at paths that the call named, or in our own output folder.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// How long files in the output folder are kept.
const keepOutput = 7 * 24 * time.Hour

// Store reads, writes and moves files for calls.
type Store struct {
	Output string // the folder for files that a call gave no path for
}

// Serve answers a core's file frame.
func (s Store) Serve(call, frame wire.Frame) wire.Frame {
	var request wire.FileRequest
	var info wire.FileInfo
	err := wire.ParseJSON(frame.Body, &request)
	switch {
	case err != nil:
	case frame.Method == wire.FileStat:
		info, err = stat(call, request.Path)
	case frame.Method == wire.FileRead:
		var chunk []byte
		if chunk, err = read(call, request); err == nil {
			return wire.Frame{Kind: wire.KindResult, ID: frame.ID, Blob: chunk}
		}
	case frame.Method == wire.FileWrite && request.Private:
		info, err = writePrivate(call, request.Path, frame.Blob)
	case frame.Method == wire.FileWrite:
		info, err = s.write(call, request, frame.Blob)
	case frame.Method == wire.FileMove && request.Download != nil:
		info, err = s.move(call, request)
	default:
		err = fmt.Errorf("unknown or malformed file request %.40q", frame.Method)
	}
	return wire.Result(frame.ID, info, err)
}

// ordinary returns what is at path, or nil. Opening anything but an ordinary file, such as a pipe, could hold up every call to the browser.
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

func stat(call wire.Frame, given string) (wire.FileInfo, error) {
	path, err := named(call, given, reading)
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
	return wire.FileInfo{Path: path, Exists: true, Name: info.Name(), Type: kind, Size: info.Size(), Modified: info.ModTime().UnixMilli()}, file.Close()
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

func (s Store) write(call wire.Frame, request wire.FileRequest, chunk []byte) (wire.FileInfo, error) {
	file, replaced, err := s.open(call, request)
	if err != nil {
		return wire.FileInfo{}, err
	}
	_, err = file.Write(chunk)
	return wire.FileInfo{Path: file.Name(), Exists: replaced}, errors.Join(err, file.Close())
}

func writePrivate(call wire.Frame, given string, content []byte) (wire.FileInfo, error) {
	path, err := named(call, given, writing)
	if err != nil {
		return wire.FileInfo{}, err
	}
	present, err := ordinary(path)
	target := path
	if present != nil {
		target, err = filepath.EvalSymlinks(path) // a link stays one
	} else if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = home.WriteFile(target, content)
	}
	return wire.FileInfo{Path: path, Exists: present != nil}, err
}

// open opens the file that a request writes to.
func (s Store) open(call wire.Frame, request wire.FileRequest) (file *os.File, replaced bool, err error) {
	if request.Path == "" {
		file, err = s.create(request.Name)
		return file, false, err
	}
	path := filepath.Clean(request.Path)
	if !request.Append || filepath.Dir(path) != s.Output {
		if path, err = named(call, request.Path, writing); err != nil {
			return nil, false, err
		}
	}
	present, err := ordinary(path)
	if err != nil {
		return nil, false, err
	}
	flags := os.O_APPEND
	if !request.Append {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, false, err
		}
		if flags = os.O_CREATE | os.O_EXCL; request.Replace {
			flags = os.O_CREATE | os.O_TRUNC
		}
	}
	file, err = os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	return file, present != nil, err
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
