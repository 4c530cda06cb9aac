package devtools

import (
	"bufio"
	"errors"
	"io"
)

type pipe struct {
	from     io.Closer
	messages *bufio.Reader
	to       io.WriteCloser
}

// Pipe is the transport of --remote-debugging-pipe, where a NUL ends each message.
func Pipe(from io.ReadCloser, to io.WriteCloser) Transport {
	return &pipe{from: from, messages: bufio.NewReaderSize(from, 256<<10), to: to}
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.messages.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Write(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.to.Close(), p.from.Close()) }
