package install

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/relay/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/testbrowser"
)

var piProgram = rig.Root("node_modules", ".bin", "pi")

// pi is real Pi in RPC mode, with the user's own settings.
type pi struct {
	*user
	cmd     *exec.Cmd
	input   io.WriteCloser
	output  *json.Decoder
	calls   chan toolCall // what the model has yet to call before it says that it is done
	asked   chan string   // the model's requests
	widgets []string      // the texts shown above the editor, in order
}

type toolCall struct {
	name string
	args rig.Args
}

func (u *user) startPi() *pi {
	u.t.Helper()
	p := &pi{user: u, calls: make(chan toolCall, 10), asked: make(chan string, 100)}
	model := httptest.NewServer(http.HandlerFunc(p.answerAsModel))
	u.t.Cleanup(model.Close)
	models := fmt.Appendf(nil, `{"providers": {"mock": {"baseUrl": %q, "api": "openai-completions", "apiKey": "x", "models": [{"id": "m"}]}}}`, model.URL)
	check(u.t, os.WriteFile(filepath.Join(u.dir, ".pi", "agent", "models.json"), models, 0o600))

	p.cmd = u.command(piProgram, "--mode", "rpc", "--model", "mock/m")
	p.cmd.Env, p.cmd.Stderr = append(p.cmd.Env, "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1"), u.t.Output()
	output, outputErr := p.cmd.StdoutPipe()
	input, inputErr := p.cmd.StdinPipe()
	check(u.t, outputErr, inputErr, p.cmd.Start())
	p.input, p.output = input, json.NewDecoder(output)
	return p
}

func (p *pi) answerAsModel(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body)
	p.asked <- string(request)
	choice := `"delta":{"content":"Done."},"finish_reason":"stop"`
	if len(p.calls) > 0 {
		call := <-p.calls
		choice = fmt.Sprintf(`"delta":{"tool_calls":[{"index":0,"id":"call%d","type":"function","function":{"name":%q,"arguments":%q}}]},"finish_reason":"tool_calls"`,
			len(request), call.name, wire.JSON(call.args))
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"choices\":[{\"index\":0,%s}]}\n\ndata: [DONE]\n\n", choice)
}

// enter types a line, waits until Pi has dealt with it, and returns what the user is told.
func (p *pi) enter(line string) (told string) {
	p.t.Helper()
	_, err := fmt.Fprintf(p.input, "{\"type\":\"prompt\",\"message\":%q}\n", line)
	for check(p.t, err); ; {
		var event struct {
			Type, Method, Error string
			Message             any
			WidgetLines         []string
		}
		check(p.t, p.output.Decode(&event))
		switch {
		case event.Error != "":
			p.t.Fatalf("Pi reports: %s", event.Error)
		case event.Method == "notify":
			told += fmt.Sprint(event.Message)
		case event.Method == "setWidget":
			p.widgets = append(p.widgets, strings.Join(event.WidgetLines, "\n"))
		case event.Type == "agent_settled", event.Type == "response" && strings.HasPrefix(line, "/"):
			return told
		}
	}
}

// setUp does what the manual tells a new user to.
func (p *pi) setUp() testbrowser.Browser {
	p.t.Helper()
	has(p.t, p.enter("/chrome setup"), "Load unpacked", p.ExtensionDir())
	browser := rig.LaunchWith(p.t, chromium.Options{}, p.ExtensionDir())
	testbrowser.Eventually(p.t, "the browser", func() bool { return strings.Contains(p.enter("/chrome targets"), `profile "Default"`) })
	return browser
}

// doMainJob has the model order from a shop. Its tab must close with the turn.
func (p *pi) doMainJob(browser testbrowser.Browser) {
	p.t.Helper()
	s := newShop(p.t)
	p.calls <- toolCall{"browser_new_tab", rig.Args{"url": s.url}}
	p.calls <- toolCall{"browser_fill", rig.Args{"target": "getByLabel('Item')", "text": "bolts"}}
	p.calls <- toolCall{"browser_click", rig.Args{"target": "button"}}
	p.enter("Order bolts.")
	var last string
	for len(p.asked) > 0 {
		last = <-p.asked
	}
	has(p.t, last, "Thank you", "skills/browser/SKILL.md")
	s.wantOrder(p.t, "bolts")
	if tabs := rig.Tabs(p.t, browser); len(tabs) != 1 {
		p.t.Fatalf("only the user's tab should be left: %+v", tabs)
	}
}

func (p *pi) quit() {
	p.t.Helper()
	check(p.t, p.input.Close(), p.cmd.Wait())
}
