package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
)

// ErrBadFrame marks a frame that was skipped. The stream is still usable.
var ErrBadFrame = errors.New("bad frame")

// These are set in the length of a frame that is Local or Remote.
const (
	localBit  = 1 << 31
	remoteBit = 1 << 30
)

// Stream carries frames over bytes, each after its length as four big-endian bytes.
// One goroutine may read while any number write.
type Stream struct {
	in *bufio.Reader

	writing sync.Mutex
	out     io.Writer
}

// NewStream reads frames from in and writes them to out.
func NewStream(in io.Reader, out io.Writer) *Stream {
	return &Stream{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

// Read returns the next frame.
func (s *Stream) Read() (Frame, error) {
	var prefix [4]byte
	if _, err := io.ReadFull(s.in, prefix[:]); err != nil {
		return Frame{}, err
	}
	length := binary.BigEndian.Uint32(prefix[:])
	size := int64(length &^ (localBit | remoteBit))
	if size > MaxFrame {
		if _, err := io.CopyN(io.Discard, s.in, size); err != nil {
			return Frame{}, err
		}
		return Frame{}, fmt.Errorf("%w: %d bytes is over the limit of %d", ErrBadFrame, size, MaxFrame)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(s.in, data); err != nil {
		return Frame{}, err
	}
	f, err := Decode(data)
	if err != nil {
		return Frame{}, fmt.Errorf("%w: %w", ErrBadFrame, err)
	}
	f.Local, f.Remote = length&localBit != 0, length&remoteBit != 0
	return f, nil
}

// Write sends one frame. A result too large to be read is replaced by an error, so that its caller is not left waiting.
func (s *Stream) Write(f Frame) error {
	data := f.Encode()
	if len(data) > MaxFrame && f.Kind == KindResult {
		data = Frame{Kind: KindResult, ID: f.ID, Error: ResultTooLarge}.Encode()
	}
	length := uint32(len(data))
	if f.Local {
		length |= localBit
	}
	if f.Remote {
		length |= remoteBit
	}
	framed := binary.BigEndian.AppendUint32(make([]byte, 0, 4+len(data)), length)
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := s.out.Write(append(framed, data...))
	return err
}

// ResultTooLarge is the error a host reports in place of a result over MaxFrame.
const ResultTooLarge = "result too large"
