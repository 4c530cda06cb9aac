package relay

import (
	"bufio"
	"html"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// refunds is a site that notes each refund, and a home with a routine for it. A customer whose name begins with Slow gets no answer.
type refunds struct {
	*rig.Home
	t    *testing.T
	url  string
	slow chan string

	mu   sync.Mutex
	done []string
}

func newRefunds(t *testing.T, h *rig.Home) *refunds {
	s := site.New(t)
	r := &refunds{Home: h, t: t, slow: make(chan string, 10)}
	r.url = s.Serve("/form", `<form method=post action=refund><label>Customer <input name=customer></label><button>Refund</button></form>`)
	s.HandleFunc("/refund", func(w http.ResponseWriter, request *http.Request) {
		customer := request.FormValue("customer")
		r.mu.Lock()
		r.done = append(r.done, customer+strings.TrimPrefix(request.Header.Get("Cookie"), "user="))
		r.mu.Unlock()
		if strings.HasPrefix(customer, "Slow") {
			r.slow <- customer
			<-t.Context().Done()
		}
		site.WritePage(w, "<h1>Refunded</h1><p>Receipt for "+html.EscapeString(customer))
	})
	r.write("refund.json", `{"version": 1, "inputs": [{"name": "customer"}], "steps": [
		{"tool": "new_tab", "args": {"url": "`+r.url+`"}},
		{"tool": "locator", "args": {"action": "innerText", "target": "button"}},
		{"tool": "fill", "args": {"target": "getByLabel('Customer')", "text": "{{customer}}"}},
		{"tool": "click", "args": {"target": "getByRole('button')"}, "expect": {"loads": true, "shows": ["Refunded"]}},
		{"tool": "locator", "args": {"action": "innerText", "target": "p"}}]}`)
	return r
}

func (r *refunds) path(name string) string {
	return filepath.Join(filepath.Dir(string(r.Home.Home)), name)
}

func (r *refunds) write(name, content string) {
	rig.Check(r.t, os.WriteFile(r.path(name), []byte(content), 0o600))
}

// hasDone checks the refunds since it was last called, in any order.
func (r *refunds) hasDone(want ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.Sort(r.done); !slices.Equal(r.done, want) {
		r.t.Fatalf("the site has refunded %q, want %q", r.done, want)
	}
	r.done = nil
}

func (r *refunds) each(flags ...string) *exec.Cmd {
	return r.Command(r.t, append([]string{"routine", "run", "refund.json", "--each", "rows.csv"}, flags...)...)
}

// interrupt runs a command, and does something once the site has that many slow refunds.
func (r *refunds) interrupt(cmd *exec.Cmd, slow int, with func()) rig.Result {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	rig.Check(r.t, cmd.Start())
	for range slow {
		testbrowser.Receive(r.t, r.slow)
	}
	with()
	_ = cmd.Wait()
	return rig.Result{Stdout: output.String(), Status: cmd.ProcessState.ExitCode()}
}

// typing runs a command at a terminal.
func (r *refunds) typing(keys string, cmd *exec.Cmd) rig.Result {
	terminal := exec.CommandContext(testbrowser.Context(r.t), "script", "--quiet", "--return", "--command", strings.Join(cmd.Args, " "), "/dev/null")
	terminal.Env, terminal.Dir = cmd.Env, cmd.Dir
	return rig.Finish(r.t, withInput(terminal, keys))
}

func TestARoutineFromTheCommandLine(t *testing.T) {
	t.Parallel()
	r := newRefunds(t, launchingHome(t, "default"))
	b, port := testbrowser.LaunchWithPort(t)
	usersTabs := addresses(t, b)
	hasTabs := func(more int) {
		t.Helper()
		if now := addresses(t, b); len(now) != len(usersTabs)+more {
			t.Fatalf("the browser has the tabs %q", now)
		}
	}
	expect(t, r.Run(t, "--launch", "routine", "run", "refund.json", "--input", "custommer=Kim"), 1, "Did you mean customer?")
	if started := processes(r.Home, ""); len(started) > 0 {
		t.Fatal(started)
	}
	other := r.Command(t, "--cdp", port, "routine", "run", "refund.json", "--input", "customer=Eve") // at once, in the same session
	rig.Check(t, other.Start())
	expect(t, rig.Finish(t, withEnv(r.Command(t, "--cdp", port, "routine", "run", "refund.json", "--input-env", "customer=WHO"), "WHO=a=b, c")), 0, "Receipt for a=b, c")
	rig.Check(t, other.Wait())
	r.hasDone("Eve", "a=b, c")
	hasTabs(0)
	awaitNoAttachedHost(t, r.Home)

	expect(t, r.Run(t, "--cdp", port, "open", r.url), 0)
	expect(t, r.Run(t, "batch", "fill input Kim", "click button"), 0)
	expect(t, r.Run(t, "routine", "save", "saved.json", "--input", "customer=Kim"), 0, "Saved 3 steps")
	expect(t, r.Run(t, "routine", "run", "saved.json", "--input", "customer=Bo"), 0, "Closed the run's 1 tab")
	r.hasDone("Bo", "Kim")
	hasTabs(1)

	r.write("broken.json", strings.Replace(rig.Read(t, r.path("refund.json")), "getByLabel('Customer')", "#none", 1))
	expect(t, r.Run(t, "routine", "run", "broken.json", "--input", "customer=Ada", "--timeout", "1000"), 1, "Step 3 of 5", "--from")
	expect(t, r.Run(t, "fill", "input", "Ada"), 0)
	expect(t, r.Run(t, "routine", "run", "broken.json", "--input", "customer=Ada", "--from", "4"), 0, "Receipt for Ada")
	r.hasDone("Ada")
	hasTabs(2)

	r.write("rows.csv", "customer\nA\nB\nC\n")
	expect(t, rig.Finish(t, r.each("--cdp", port, "--parallel", "2")), 0, "3 rows: 3 done")
	r.hasDone("A", "B", "C")
	hasTabs(2)

	// The session's policy holds in the sessions of --parallel too.
	r.write("policy.json", `{"confirm": ["input"]}`)
	expect(t, r.Run(t, "--action-policy", "policy.json", "snapshot"), 0)
	expect(t, rig.Finish(t, r.each("--cdp", port, "--parallel", "1", "--restart")), 3, "1 failed, 2 pending")
	expect(t, r.typing("y\ny\nn\ny\nn\n", r.each("--confirm-interactive")), 1, "1 done, 1 failed, 1 unknown", `2. "Refund"`)
	r.hasDone("A")
	hasTabs(2)
}

func TestEachRowIsDoneOnceWhateverInterruptsIt(t *testing.T) {
	t.Parallel()
	r := newRefunds(t, launchingHome(t, "default"))
	r.write("rows.csv", "customer\nKim\nSlow 1\nSlow 2\nKim\nSlow 3\nBo\n")
	killed := r.each("--launch")
	r.interrupt(killed, 1, func() {
		expect(t, rig.Finish(t, r.each()), 1, "Another run is at work")
		rig.Check(t, killed.Process.Kill())
	})
	r.hasDone("Kim", "Slow 1")

	cancelled := r.each()
	expect(t, r.interrupt(cancelled, 1, func() { rig.Check(t, cancelled.Process.Signal(os.Interrupt)) }), 1, "1 done, 2 unknown, 3 pending", "--redo 3 or --mark-done 3")
	r.hasDone("Slow 2")

	r.write("rows.csv", "\uFEFFId;Customer\r\n1;Bo\r\n2;Kim\r\n3;Kim\r\n4;Slow 1\r\n5;Slow 2\r\n6;Slow 3\r\n7;Eve\r\n")
	expect(t, r.interrupt(r.each(), 1, func() { r.KillRelay(t) }), 1, "4 done, 3 unknown")
	r.hasDone("Bo", "Eve", "Kim", "Slow 3")

	expect(t, r.typing("d\n\n", r.each("--mark-done", "5", "--redo", "2")), 1, `"Slow 3"): unknown since`, "6 done, 1 unknown")
	expect(t, rig.Finish(t, r.each("--mark-done", "unknown", "--json")), 0, `"done":7`, `"data":{"value":"Receipt for Kim"}`)
	expect(t, rig.Finish(t, r.each()), 1, "nothing was run", "--restart")
	r.hasDone("Bo")
	rig.Has(t, rig.Read(t, r.path("rows.csv.progress/results.csv")), "row;customer;status;", "\n3;Kim;done;", ";Refund;Receipt for Kim\n")
}

// A terminal sends Ctrl+C to every process of the command line, and so also ends a reader of its output.
func TestCtrlCAtATerminalEndsAJobWithItsSummary(t *testing.T) {
	t.Parallel()
	r := newRefunds(t, launchingHome(t, "default"))
	r.write("rows.csv", "customer\nKim\nSlow 1\nBo\n")
	const stopping = "So far, 3 rows: 1 done, 1 unknown, 1 pending"
	for rest, texts := range map[string][]string{" | cat": {stopping, "\n3 rows: 1 done, 1 unknown, 1 pending", "--redo 3"}, " --json | cat": {stopping}, " 2>&1 | cat": nil} {
		rig.Check(t, os.RemoveAll(r.path("rows.csv.progress")))
		job := r.each("--launch")
		terminal := exec.CommandContext(testbrowser.Context(t), "script", "--quiet", "--command", "trap : INT; "+strings.Join(job.Args, " ")+rest, "/dev/null")
		terminal.Env, terminal.Dir = job.Env, job.Dir
		keys, err := terminal.StdinPipe()
		rig.Check(t, err)
		result := r.interrupt(terminal, 1, func() {
			_, err := keys.Write([]byte{3})
			rig.Check(t, err)
		})
		rig.Has(t, result.Stdout, texts...)
		rig.Has(t, rig.Read(t, r.path("rows.csv.progress/results.csv")), "Slow 1,unknown")
		r.hasDone("Kim", "Slow 1")
		awaitNoLaunchedBrowser(t, r.Home)
	}
}

func TestAParallelJobOutlivesItsBrowsers(t *testing.T) {
	t.Parallel()
	r := newRefunds(t, launchingHome(t, "default"))
	r.write("login.json", `{"cookies": [{"name": "user", "value": "-ada", "domain": "app.test", "path": "/"}]}`)
	r.write("rows.csv", "customer\nSlow 1\nSlow 2\nBo\nKim\n")
	result := r.interrupt(r.each("--launch", "--state", "login.json", "--parallel", "2"), 2, func() {
		browsers := processes(r.Home, "--remote-debugging-pipe")
		for pid, line := range browsers {
			if !strings.Contains(line, "--type=") {
				kill(t, pid)
			}
		}
	})
	expect(t, result, 1, "2 done, 2 unknown", `"Slow 1"): unknown`)
	r.hasDone("Bo-ada", "Kim-ada", "Slow 1-ada", "Slow 2-ada")
	awaitNoLaunchedBrowser(t, r.Home)
}

func TestRowsWaitForTheUserInTheirBrowser(t *testing.T) {
	t.Parallel()
	user := rig.WithExtension(t, chromium.Options{})
	r, agent, usersTabs := newRefunds(t, user.Home), user.Agent(t), addresses(t, user.Browser)
	r.write("rows.csv", "customer\nKim\nBo\n")
	r.write("policy.json", `{"confirm": ["input"]}`)
	cmd := r.each("--session", agent.Session, "--action-policy", "policy.json")
	notes, err := cmd.StderrPipe()
	rig.Check(t, err, cmd.Start())
	answers := []string{wire.AnswerOnce, wire.AnswerOnce, wire.AnswerDecline}
	for lines := bufio.NewScanner(notes); lines.Scan(); {
		if strings.Contains(lines.Text(), "waits for your answer") {
			rig.LocalValue[any](t, user.Browser, "guard.answer", rig.Args{"id": strings.Fields(lines.Text())[1], "answer": answers[0]})
			answers = answers[1:]
		}
	}
	_ = cmd.Wait()
	if now := addresses(t, user.Browser); len(answers) > 0 || !slices.Equal(now, usersTabs) {
		t.Fatalf("the answers %q are left, and the tabs %q", answers, now)
	}
	agent.Do(wire.Pause, nil)
	expect(t, rig.Finish(t, r.each("--session", agent.Session)), 1, "HANDED_OFF", "1 done, 1 failed", `2. "Refund"`, "Receipt for Kim")
	r.hasDone("Kim")
}
