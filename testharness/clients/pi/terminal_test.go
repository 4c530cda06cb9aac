package pi

import (
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// terminal is Pi's own interface, on a pseudo-terminal.
type terminal struct {
	t      *testing.T
	keys   io.Writer
	output chan string
	drawn  string // all of it so far, with its escape codes
}

func (in *installation) openTerminal(t *testing.T) *terminal {
	pi := in.command(t.Context())
	cmd := exec.Command("script", "--quiet", "--command", "stty cols 120 rows 50; exec '"+strings.Join(pi.Args, "' '")+"'", "/dev/null")
	cmd.Env, cmd.Dir = append(slices.Clone(pi.Env), "TERM=xterm-256color"), pi.Dir
	term := &terminal{t: t, output: make(chan string, 1<<16)}
	cmd.Stdout = term
	keys, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() }) // Pi goes with its terminal
	term.keys = keys
	return term
}

func (term *terminal) Write(drawn []byte) (int, error) {
	term.output <- string(drawn)
	return len(drawn), nil
}

var escapeCode = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|[\]_][^\a\x1b]*(\a|\x1b\\))`)

// press types keys, and waits until Pi draws the text.
func (term *terminal) press(keys, text string) {
	term.t.Helper()
	from := len(term.drawn)
	if _, err := io.WriteString(term.keys, keys); err != nil {
		term.t.Fatal(err)
	}
	for !strings.Contains(escapeCode.ReplaceAllString(term.drawn[from:], ""), text) {
		term.drawn += testbrowser.Receive(term.t, term.output)
	}
}

func TestAHeadedBrowserFromTheTerminal(t *testing.T) {
	t.Parallel()
	home, s := rig.NewHome(t), site.New(t)
	in := install(t, home)
	in.env = append(in.env, "DISPLAY="+rig.Desktop(t))
	asked, told := make(chan bool), make(chan string, 1)
	s.HandleFunc("/ask", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-asked:
		case <-r.Context().Done():
		}
	})
	s.HandleFunc("/tell", func(_ http.ResponseWriter, r *http.Request) { told <- r.FormValue("state") + " in " + r.UserAgent() })
	page := s.Page(`<title>Vault</title><h1>Welcome back</h1><input type="password">
		<script>new EventSource("/ask").onerror = (e) => { e.target.close(); fetch("/tell?state=" + document.visibilityState) }</script>`)

	term := in.openTerminal(t)
	term.press("", "browser: idle")
	term.press("/chrome la", "Turn to a fresh browser")
	term.press("unch ", "Show its window")
	term.press("headed", "launch headed")
	term.press("\r", "Launched")

	term.press("go\r", "go")
	in.model.Asked().CallTool("browser_new_tab", rig.Args{"url": page})
	term.press("", `"Vault" `+page+" (HTTP 200) +")
	in.model.Asked().CallTool("browser_fill", rig.Args{"target": "input", "text": "hunter2"})
	term.press("", "fill input")
	in.model.Asked().CallTool("browser_mark_handoff", rig.Args{})
	in.model.Asked().Say("Done.")
	term.press("", "browser: 1 tab kept")
	if strings.Contains(term.drawn, "Welcome back") {
		t.Fatal("a result is shown whole before it is expanded")
	}
	term.press("\x0f", "Welcome back") // Ctrl+O
	if strings.Contains(term.drawn, "hunter2") {
		t.Fatal("the password is shown")
	}

	// With the debugger gone, only the tab in front is visible.
	close(asked)
	if state := testbrowser.Receive(t, told); !strings.HasPrefix(state, "visible") || strings.Contains(state, "Headless") {
		t.Fatalf("the page is %s", state)
	}
	term.press("/quit\r", "")
	testbrowser.Eventually(t, "the launched browser to go", func() bool {
		return strings.Contains(home.Run(t, "session", "list").Stdout, "No connected browser has a session")
	})
}
