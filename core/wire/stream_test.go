package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

func TestStreamKeepsOrderAroundBadFrames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var pipe bytes.Buffer
		stream := NewStream(iotest.OneByteReader(&pipe), &pipe)
		frames := rapid.SliceOf(anyFrame).Draw(t, "frames")
		for _, f := range frames {
			junk := append([]byte{0xff}, anyBytes.Draw(t, "junk")...)
			pipe.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(junk))), junk...))
			if err := stream.Write(f); err != nil {
				t.Fatal(err)
			}
		}
		for _, sent := range frames {
			if _, err := stream.Read(); !errors.Is(err, ErrBadFrame) {
				t.Fatalf("junk gave %v", err)
			}
			got, err := stream.Read()
			if diff := cmp.Diff(sent, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
				t.Fatal(err, diff)
			}
		}
		if _, err := stream.Read(); !errors.Is(err, io.EOF) {
			t.Fatalf("the end gave %v", err)
		}
	})
}

func TestOversizedFramesAreSkippedOrReplaced(t *testing.T) {
	var pipe bytes.Buffer
	stream, huge := NewStream(&pipe, &pipe), make([]byte, MaxFrame)
	if err := errors.Join(stream.Write(Frame{Kind: KindNotice, Body: huge}), stream.Write(Frame{Kind: KindResult, ID: 3, Body: huge})); err != nil {
		t.Fatal(err)
	}
	if _, err := stream.Read(); !errors.Is(err, ErrBadFrame) {
		t.Fatal(err)
	}
	if f, err := stream.Read(); err != nil || f.ID != 3 || f.Error != ResultTooLarge {
		t.Fatal(f.ID, f.Error, err)
	}
}

func TestFrameCutShortEndsTheStream(t *testing.T) {
	if _, err := NewStream(bytes.NewReader([]byte{0, 0, 0, 9, 1}), nil).Read(); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Fatal(err)
	}
}

// The extension relies on each frame coming in one write.
func TestConcurrentFramesAreEachWrittenWhole(t *testing.T) {
	from, to := io.Pipe()
	stream := NewStream(nil, to)
	var writers sync.WaitGroup
	defer writers.Wait()
	defer from.Close()
	for range 20 {
		writers.Go(func() { _ = stream.Write(Frame{Kind: KindCDP, Body: make([]byte, 1000)}) })
	}
	buffer := make([]byte, 4096)
	for range 20 {
		n, _ := from.Read(buffer)
		if f, err := NewStream(bytes.NewReader(buffer[:n]), nil).Read(); err != nil || len(f.Body) != 1000 {
			t.Fatalf("a write of %d bytes: %v", n, err)
		}
	}
}

func TestOnlyAStreamCarriesLocal(t *testing.T) {
	var pipe bytes.Buffer
	stream, local := NewStream(&pipe, &pipe), Frame{Kind: KindCall, Local: true}
	if err := stream.Write(local); err != nil {
		t.Fatal(err)
	}
	if f, err := stream.Read(); err != nil || !f.Local {
		t.Errorf("a stream gave %+v, %v", f, err)
	}
	for _, data := range []string{
		string(local.Encode()), "\xa2\x64kind\x64call\x65local\xf5", "\xa2\x64kind\x64call\x65Local\xf5", "\xa2\x64kind\x64call\x61-\xf5",
	} {
		if f, err := Decode([]byte(data)); err != nil || f.Local {
			t.Errorf("%q gave %+v, %v", data, f, err)
		}
	}
}
