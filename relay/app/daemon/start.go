package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/home"
)

const startTimeout = 30 * time.Second

var controlEnvelope = wire.Envelope{Session: "relay", Client: wire.ClientCLI}

// Connect returns a client of the home's relay, which it starts if need be, and replaces if it is older than this program.
// Only the newer replaces the other, so two installations never keep replacing each other's. Of several callers, one starts it and the rest wait.
func Connect(ctx context.Context, h home.Home) (*client.Client, error) {
	pairing, err := h.Pairing()
	if err != nil {
		return nil, err
	}
	if c, err := client.Dial(ctx, pairing); err == nil {
		if c.Relay.Compare() >= 0 {
			return ifCompatible(c)
		}
		c.Close()
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	unlock, err := h.Lock(ctx, "start.lock")
	if err != nil {
		return nil, fmt.Errorf("another client is stuck starting the relay: %w", err)
	}
	defer unlock()

	c, err := Dial(ctx, h)
	switch {
	case err != nil:
		return nil, err
	case c != nil && c.Relay.Compare() >= 0:
		return ifCompatible(c)
	case c != nil:
		c.Close()
		if err := Stop(ctx, h); err != nil {
			return nil, fmt.Errorf("the running relay (%s) is older than this program, and cannot be replaced: %w", c.Relay.Version, err)
		}
	}
	answers := func() bool {
		c, _ = client.Dial(ctx, pairing)
		return c != nil
	}
	if err := Spawn(ctx, h, "relay.log", []string{"serve"}, func() bool { return Alive(h) && answers() }); err != nil {
		return nil, fmt.Errorf("the relay did not start: %w", err)
	}
	return c, nil
}

// ifCompatible refuses a relay whose frames this program could misread.
func ifCompatible(c *client.Client) (*client.Client, error) {
	if c.Relay.Compatible() {
		return c, nil
	}
	c.Close()
	return nil, c.Relay.RelayMismatch()
}

// Alive reports whether a relay process holds the home.
func Alive(h home.Home) bool { return h.Locked(lifeLock) }

// Describe asks a relay about itself.
func Describe(ctx context.Context, c *client.Client) (info Info, err error) {
	reply := c.Call(ctx, controlEnvelope, methodInfo, nil)
	if !reply.OK {
		return info, reply.Error
	}
	err = wire.ParseJSON(reply.Data, &info)
	return info, err
}

// Dial returns a client of the home's relay, or nil if none is running.
func Dial(ctx context.Context, h home.Home) (*client.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	// A relay that holds the lock but does not answer is on its way up or down.
	for ; Alive(h); time.Sleep(home.PollEvery) {
		pairing, err := h.Pairing()
		if err != nil {
			return nil, err
		}
		c, err := client.Dial(ctx, pairing)
		if err == nil {
			return c, nil
		}
		if ctx.Err() != nil {
			return nil, fmt.Errorf("a relay is running for this home, but cannot be reached on port %d: %w", pairing.Port, err)
		}
	}
	return nil, nil
}

// Stop ends the home's relay, if one is running, and waits until it has gone.
func Stop(ctx context.Context, h home.Home) error {
	c, err := Dial(ctx, h)
	if c == nil {
		return err
	}
	defer c.Close()
	c.Call(ctx, controlEnvelope, methodStop, nil) // it may go before it answers
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	unlock, err := h.Lock(ctx, lifeLock)
	if err != nil {
		return fmt.Errorf("the relay did not stop: %w", err)
	}
	unlock()
	return nil
}

// Spawn runs this binary in the background, beyond the life of this process,
// and waits until ready holds. If it exits first, the error is what it logged.
func Spawn(ctx context.Context, h home.Home, logName string, args []string, ready func() bool, env ...string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		if executable, err = runningCopy(h, executable); err != nil {
			return err
		}
	}
	log, err := os.OpenFile(h.Path(logName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, err := startDetached(func() *exec.Cmd {
		cmd := exec.Command(executable, args...)
		cmd.Env = append(append(os.Environ(), env...), "PI_BROWSER_HOME="+string(h))
		cmd.Dir, cmd.Stdout, cmd.Stderr = string(h), log, log
		return cmd
	})
	if err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for !ready() {
		select {
		case status := <-exited:
			output, _ := os.ReadFile(log.Name())
			if reason := strings.TrimSpace(string(output)); reason != "" {
				return errors.New(strings.TrimPrefix(reason, "pi-browser: "))
			}
			return fmt.Errorf("it exited without a word (%w)", status)
		case <-ctx.Done():
			return fmt.Errorf("%w; see %s", ctx.Err(), log.Name())
		case <-time.After(home.PollEvery):
		}
	}
	return nil
}

// runningCopy returns a copy of the program in the home. Windows lets nobody replace a file that is running,
// and a relay runs for good, so it would stand in the way of every upgrade.
func runningCopy(h home.Home, executable string) (string, error) {
	info, err := os.Stat(executable)
	if err != nil {
		return "", err
	}
	path := h.Path("running", fmt.Sprintf("pi-browser-%d-%d.exe", info.Size(), info.ModTime().Unix()))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	earlier, _ := os.ReadDir(filepath.Dir(path)) // there may be none
	for _, entry := range earlier {
		if home.Owns("running/" + entry.Name()) {
			_ = os.Remove(h.Path("running", entry.Name())) // one that still runs stays until the next time
		}
	}
	program, err := os.ReadFile(executable)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return "", err
	}
	return path, home.WriteFile(path, program)
}

const rejoinEvery = time.Second

// Connection is a session's lasting way to the relay. It connects on first need. After a break it rejoins as soon as
// a relay runs, without starting one, lest the core take the session for vanished. It is safe for concurrent use.
type Connection struct {
	home     home.Home
	envelope wire.Envelope
	life     context.Context
	end      func()

	// Whoever has taken the latest connection, or nil, from here may replace it, and must put one back.
	latest chan *client.Client
}

// NewConnection does nothing until it is asked for a client.
func NewConnection(h home.Home, envelope wire.Envelope) *Connection {
	conn := &Connection{home: h, envelope: envelope, latest: make(chan *client.Client, 1)}
	conn.life, conn.end = context.WithCancel(context.Background())
	conn.latest <- nil
	return conn
}

// Client returns a connection, and starts the relay if need be.
func (conn *Connection) Client(ctx context.Context) (*client.Client, error) {
	c, err := conn.ensure(ctx, Connect)
	if _, coded := errors.AsType[*wire.Error](err); err != nil && !coded && ctx.Err() == nil {
		err = wire.Errorf(wire.NoBrowser, "%v", err)
	}
	return c, err
}

func (conn *Connection) ensure(ctx context.Context, connect func(context.Context, home.Home) (*client.Client, error)) (c *client.Client, err error) {
	select {
	case c = <-conn.latest:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { conn.latest <- c }()
	if c != nil {
		// A call sent to a relay that has just gone would end with its outcome unknown.
		if c.Answers() {
			return c, nil
		}
		c.Close()
	}
	c, err = connect(ctx, conn.home)
	if c != nil {
		go conn.rejoinAfter(c)
	}
	return c, err
}

func (conn *Connection) rejoinAfter(c *client.Client) {
	select {
	case <-c.Done():
	case <-conn.life.Done():
		c.Close()
		return
	}
	for conn.life.Err() == nil {
		if next, _ := conn.ensure(conn.life, dialCompatible); next != nil {
			next.MarkPresent(conn.envelope)
			return
		}
		time.Sleep(rejoinEvery)
	}
}

func dialCompatible(ctx context.Context, h home.Home) (*client.Client, error) {
	c, err := Dial(ctx, h)
	if c == nil {
		return nil, err
	}
	return ifCompatible(c)
}

// Close ends the connection, which cancels its open calls.
func (conn *Connection) Close() { conn.end() }
