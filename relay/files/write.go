package files

import (
	"errors"
	"fmt"
	"os"

	"pi-browser/core/wire"
)

// A core holds a file in its own memory before it writes it, so none comes near this size.
const maxDraft = 1 << 30

// draft is a file whose chunks are arriving. They wait in memory, so that a call that ends early, however it does, leaves nothing on the disk.
type draft struct {
	target
	chunks [][]byte
	size   int
}

func (j *job) write(request wire.FileRequest, chunk []byte) (wire.FileInfo, error) {
	d := j.draft
	j.draft = nil
	if !request.Append {
		t, err := j.targetOf(request)
		if err != nil {
			return wire.FileInfo{}, err
		}
		d = &draft{target: t}
	} else if d == nil {
		return j.extend(request.Path, chunk)
	}
	if d.chunks, d.size = append(d.chunks, chunk), d.size+len(chunk); d.size > maxDraft {
		return wire.FileInfo{}, fmt.Errorf("it is over %d MB", maxDraft>>20)
	}
	if request.More {
		j.draft = d
		return d.info(), nil
	}
	if err := d.fill(func(file *os.File) error { return j.writeChunks(file, d.chunks) }); err != nil {
		return wire.FileInfo{}, err
	}
	j.written = d.real
	j.record().add(d.real)
	return d.info(), nil
}

func (j *job) writeChunks(file *os.File, chunks [][]byte) error {
	for _, chunk := range chunks {
		if _, err := file.Write(chunk); err != nil {
			return err
		}
	}
	return j.ctx.Err()
}

// extend adds a chunk to the file that the call wrote last. The protocol does not oblige a core to say that more follows.
func (j *job) extend(path string, chunk []byte) (wire.FileInfo, error) {
	if j.written == "" || followLinks(path) != j.written {
		return wire.FileInfo{}, fmt.Errorf("the call is not writing %s", path)
	}
	file, err := os.OpenFile(j.written, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return wire.FileInfo{}, err
	}
	defer j.record().add(j.written)
	_, err = file.Write(chunk)
	return wire.FileInfo{Path: path}, errors.Join(err, file.Close())
}
