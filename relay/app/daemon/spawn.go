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

	"pi-browser/relay/home"
)

// Spawn runs this binary in the background, beyond the life of this process,
// and waits until ready holds. If it exits first, the error is what it logged.
func Spawn(ctx context.Context, h home.Home, logName string, args []string, ready func() bool, env ...string) error {
	executable, err := os.Executable()
	if err == nil && runtime.GOOS == "windows" {
		executable, err = runningCopy(h, executable)
	}
	if err != nil {
		return err
	}
	log, err := os.OpenFile(h.Path(logName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(executable, args...)
	cmd.Env = append(append(os.Environ(), env...), "PI_BROWSER_HOME="+string(h))
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = string(h), log, log, detached()
	if err := cmd.Start(); err != nil {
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
		case <-time.After(pollEvery):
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
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return "", err
	}
	return path, home.WriteFile(path, program)
}
