package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pi-browser/core/wire"
	"pi-browser/relay/files"
)

const standardInput = "-"

// readText reads a file or standard input. It gives up when ctx ends, which a read from a terminal or a pipe does not notice.
func readText(ctx context.Context, path string, limit int) (string, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = readAtMost(path, limit+1)
		done <- err
	}()
	name := nameOf(path)
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			return "", wire.Errorf(wire.InvalidArgument, "Cannot read %s: %v.", name, failed.Err)
		} else if err != nil {
			return "", err
		}
	}
	if len(data) > limit {
		return "", wire.Errorf(wire.TooLarge, "There are more than %d bytes in %s, which is the limit.", limit, name)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", wire.Errorf(wire.InvalidArgument, "The text in %s is not UTF-8. Save it as UTF-8, or as UTF-16 with a byte order mark.", name)
	}
	return string(data), nil
}

func nameOf(path string) string {
	if path == standardInput {
		return "standard input"
	}
	return path
}

func readAtMost(path string, limit int) (data []byte, err error) {
	file := os.Stdin
	if path != standardInput {
		if file, err = os.Open(files.ExpandHome(path, files.UserHome())); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}
