// Package chromium finds and launches a Chromium-based browser.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"pi-browser/relay/host/devtools"
)

// Find returns the browser that PI_BROWSER_EXECUTABLE names, or else the first one installed.
func Find() (string, error) {
	if named := os.Getenv("PI_BROWSER_EXECUTABLE"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("PI_BROWSER_EXECUTABLE does not name a program: %w", err)
		}
		return filepath.Abs(path)
	}
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("found no Chrome, Edge, Brave or Chromium; install one, or name it in PI_BROWSER_EXECUTABLE")
}

// candidates lists Chrome, Edge, Brave and Chromium, in that order. A program started from the desktop may have a bare PATH, hence the whole paths.
func candidates(system string, variable func(string) string) []string {
	var paths []string
	below := func(root string, parts ...string) {
		if root != "" { // or the working folder would be searched
			paths = append(paths, filepath.Join(root, filepath.Join(parts...)))
		}
	}
	switch system {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Microsoft Edge", "Brave Browser", "Chromium"} {
			for _, root := range []string{"/", variable("HOME")} {
				below(root, "Applications", app+".app", "Contents", "MacOS", app)
			}
		}
	case "windows":
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
			`BraveSoftware\Brave-Browser\Application\brave.exe`, `Chromium\Application\chrome.exe`,
		} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				below(variable(root), program)
			}
		}
	default:
		paths = []string{
			"google-chrome", "google-chrome-stable", "/opt/google/chrome/google-chrome",
			"microsoft-edge", "microsoft-edge-stable", "/opt/microsoft/msedge/microsoft-edge",
			"brave-browser", "brave", "/opt/brave.com/brave/brave-browser",
			"chromium", "chromium-browser",
		}
	}
	return paths
}

const closeTimeout = 5 * time.Second

// NoAddressBarPopups spares a browser in which nobody types an address two thirds of the work of starting.
const NoAddressBarPopups = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"

// Options say how to launch a browser.
type Options struct {
	Executable string // without it, what Find returns
	Profile    string // the user data folder
	Headed     bool
	Args       []string
	Env        []string // added to this process's environment
}

// The browser's warning about a leaked password is a dialog that blocks the page, and that no debugger can see or close.
const noPasswordPrompts = `{"credentials_enable_service": false, "profile": {"password_manager_leak_detection": false}}`

// NewProfile makes a user data folder whose browser neither offers to save passwords nor warns about them.
func NewProfile(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "Default"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "Default", "Preferences"), []byte(noPasswordPrompts), 0o600)
}

// Browser is a running browser. It is reached over a pipe, not a port, so no
// other program can drive it, and it exits when this process does.
type Browser struct {
	Conn *devtools.Conn

	process *os.Process
	exited  chan struct{}
}

// Launch starts a browser, and waits until it answers.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	executable := options.Executable
	if executable == "" {
		var err error
		if executable, err = Find(); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(options.Profile, 0o700); err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(options.Profile, "stderr.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(executable, options.arguments()...)
	// An MCP client may pass on no locale. Without one, pages lose their localStorage if the profile's path is not ASCII.
	cmd.Env, cmd.Stderr = slices.Concat([]string{"LC_CTYPE=C.UTF-8"}, os.Environ(), options.Env), log
	transport, err := startWithPipes(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", executable, err)
	}
	b := &Browser{Conn: devtools.New(transport), process: cmd.Process, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // how it ended matters less than what it wrote
		close(b.exited)
	}()
	if _, err := cdp.Call(ctx, b.Session(), browser.GetVersion, cdp.Empty{}); err != nil {
		b.Close()
		output, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s did not start: %w\n%s", executable, err, strings.TrimSpace(string(output[max(0, len(output)-1000):])))
	}
	return b, nil
}

func (o Options) arguments() []string {
	args := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + o.Profile, "--window-size=1280,800",
		"--no-first-run", "--no-default-browser-check", "--password-store=basic", "--use-mock-keychain",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		// On Windows, a browser that is run as administrator or in a compatibility mode would start itself again, without our pipes.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch",
		// For a profile in the config folder it would be in the user's cache folder, and outlive the profile.
		"--disk-cache-dir=" + filepath.Join(o.Profile, "cache"),
	}
	if !o.Headed {
		args = append(args, "--headless", NoAddressBarPopups)
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to run as root with its sandbox
	}
	return append(append(args, o.Args...), "about:blank")
}

func startWithPipes(cmd *exec.Cmd) (devtools.Transport, error) {
	commands, toBrowser, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commands.Close()
	fromBrowser, answers, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, toBrowser.Close())
	}
	defer answers.Close()
	transport := devtools.Pipe(fromBrowser, toBrowser)
	if err := passPipes(cmd, commands, answers); err != nil {
		return nil, errors.Join(err, transport.Close())
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, transport.Close())
	}
	return transport, nil
}

// Session returns the session of the browser itself.
func (b *Browser) Session() devtools.Session { return devtools.Session{Conn: b.Conn} }

// Close asks the browser to exit, kills it if it does not, and waits until it has.
func (b *Browser) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_, _ = cdp.Call(ctx, b.Session(), browser.Close, cdp.Empty{}) // it may exit before it answers
	select {
	case <-b.exited:
	case <-ctx.Done():
		_ = b.process.Kill()
		<-b.exited
	}
	_ = b.Conn.Close()
}
