package port

import (
	"cmp"
	"context"
	"iter"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Files is the relay's file work on behalf of one call, which must have named each path among its arguments.
type Files struct {
	port *Port
	call uint64

	// Remote says that the files are on another machine than the browser, where their paths mean other files.
	Remote bool
}

// Files returns the file work of a call.
func (p *Port) Files(call wire.Frame) Files { return Files{p, call.ID, call.Remote} }

func (f Files) ask(ctx context.Context, method string, request wire.FileRequest, content []byte, result any) error {
	frame := wire.Frame{Kind: wire.KindFile, Method: method, Call: f.call, Body: wire.JSON(request), Blob: content, Remote: f.Remote}
	err := f.port.request(ctx, frame, result)
	if Refused(err) {
		verb := cmp.Or(map[string]string{wire.FileStat: "use", wire.FileSecrets: "read", wire.FileClassify: "check"}[method], method)
		return wire.Errorf(wire.InvalidArgument, "Cannot %s the file: %s.", verb, quote.Line(err.Error()))
	}
	return err
}

// Stat tells what is at a path. Anything but an ordinary file that can be read, or nothing, is an error.
func (f Files) Stat(ctx context.Context, path string) (info wire.FileInfo, err error) {
	err = f.ask(ctx, wire.FileStat, wire.FileRequest{Path: path}, nil, &info)
	return info, err
}

// Find is Stat for a file that must be there.
func (f Files) Find(ctx context.Context, path string) (wire.FileInfo, error) {
	info, err := f.Stat(ctx, path)
	if err == nil && !info.Exists {
		err = wire.Errorf(wire.InvalidArgument, "There is no file %s.", quote.Line(info.Path))
	}
	return info, err
}

// Chunks yields a file's content in order. It fails if the file is no longer of the size that was found.
func (f Files) Chunks(ctx context.Context, file wire.FileInfo) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for offset := int64(0); offset < file.Size; offset += wire.FileChunk {
			var chunk blob
			err := f.ask(ctx, wire.FileRead, wire.FileRequest{Path: file.Path, Offset: offset}, nil, &chunk)
			if err == nil && int64(len(chunk)) != min(wire.FileChunk, file.Size-offset) {
				err = wire.Errorf(wire.InvalidArgument, "%s changed while it was being read. Try again when it is complete.", quote.Line(file.Path))
			}
			if !yield(chunk, err) || err != nil {
				return
			}
		}
	}
}

// Read returns the whole of a file of at most limit bytes.
func (f Files) Read(ctx context.Context, path string, limit int64) ([]byte, error) {
	file, err := f.Find(ctx, path)
	if err != nil {
		return nil, err
	}
	if file.Size > limit {
		return nil, wire.Errorf(wire.TooLarge, "%s takes %d bytes; the limit is %d.", quote.Line(file.Path), file.Size, limit)
	}
	content := make([]byte, 0, file.Size)
	for chunk, err := range f.Chunks(ctx, file) {
		if err != nil {
			return nil, err
		}
		content = append(content, chunk...)
	}
	return content, nil
}

// Classify returns the most guarded kind of secret among paths that the call need not have named.
// With within, a folder stands for all that it holds.
func (f Files) Classify(ctx context.Context, paths []string, within bool) (wire.Secret, error) {
	request := wire.FileRequest{Within: within}
	for _, path := range paths {
		request.Paths = append(request.Paths, []byte(path))
	}
	var class wire.FileClass
	err := f.ask(ctx, wire.FileClassify, request, nil, &class)
	return class.Secret, err
}

// Secrets reads the home's named secrets into a list of them.
func (f Files) Secrets(ctx context.Context, into any) error {
	return f.ask(ctx, wire.FileSecrets, wire.FileRequest{}, nil, into)
}

// Destination is where a file is to go. Without a Path, that is the output folder, under a name like Name.
type Destination struct {
	Path, Name string
	Replace    bool // without it, a file that is there is an error, unless we wrote it and it has not changed since
	Private    bool // it is a saved login, which only the user may read
}

// Occupant tells what is at a destination's path, and whether it is ours. Anything that no file can replace is an error.
func (f Files) Occupant(ctx context.Context, to Destination) (info wire.FileInfo, err error) {
	err = f.ask(ctx, wire.FileStat, wire.FileRequest{Path: to.Path, Private: to.Private, Writing: true}, nil, &info)
	return info, err
}

// Write stores content all at once. Private content must fit a frame.
func (f Files) Write(ctx context.Context, to Destination, content []byte) (wire.FileInfo, error) {
	return f.WriteFrom(ctx, to, int64(len(content)), func(start, end int64) ([]byte, error) { return content[start:end], nil })
}

// WriteFrom is Write for content of that size which read gives a chunk at a time. If read fails, nothing is stored.
func (f Files) WriteFrom(ctx context.Context, to Destination, size int64, read func(start, end int64) ([]byte, error)) (wire.FileInfo, error) {
	request, step := wire.FileRequest{Path: to.Path, Name: to.Name, Replace: to.Replace, Private: to.Private}, int64(wire.FileChunk)
	if to.Private {
		step = size
	}
	var written wire.FileInfo
	for start := int64(0); ; start += step {
		chunk, err := read(start, min(start+step, size))
		if err != nil {
			return wire.FileInfo{}, err
		}
		request.More = start+step < size
		var answer wire.FileInfo
		if err := f.ask(ctx, wire.FileWrite, request, chunk, &answer); err != nil {
			return wire.FileInfo{}, err
		}
		written.Path, written.Modified = answer.Path, answer.Modified
		if !request.Append {
			written.Exists = answer.Exists
		}
		if !request.More {
			return written, nil
		}
		request = wire.FileRequest{Path: written.Path, Append: true}
	}
}

// Move moves a finished download.
func (f Files) Move(ctx context.Context, download wire.FileDownload, to Destination) (moved wire.FileInfo, err error) {
	err = f.ask(ctx, wire.FileMove, wire.FileRequest{Path: to.Path, Name: to.Name, Replace: to.Replace, Download: &download}, nil, &moved)
	return moved, err
}
