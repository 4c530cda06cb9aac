package cli

import (
	"bytes"
	"context"
	"image/png"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pi-browser/core/session"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/app/mcp"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// mcpClient is the official SDK's client, with a server of its own.
type mcpClient struct {
	*sdk.ClientSession
	t        *testing.T
	server   *exec.Cmd
	progress chan string
}

func connect(t *testing.T, h *rig.Home, flags ...string) mcpClient {
	t.Helper()
	c := mcpClient{t: t, server: h.Command(t, append([]string{"mcp"}, flags...)...), progress: make(chan string, 100)}
	c.server.Env, c.server.Stderr = append(slices.Clone(h.Env), "CLAUDE_PID=7"), t.Output()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { c.progress <- r.Params.Message },
	})
	var err error
	c.ClientSession, err = client.Connect(testbrowser.Context(t), &sdk.CommandTransport{Command: c.server, TerminateDuration: testbrowser.Patience}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// try returns the result, and the reply that its text and its _meta make up.
func (c mcpClient) try(tool string, args rig.Args) (result *sdk.CallToolResult, reply wire.Reply) {
	c.t.Helper()
	params := &sdk.CallToolParams{Name: "browser_" + tool, Arguments: args}
	params.SetProgressToken(tool)
	result, err := c.CallTool(testbrowser.Context(c.t), params)
	if err == nil {
		err = wire.ParseJSON(wire.JSON(result.Meta[mcp.ReplyKey]), &reply)
	}
	if err != nil || result.IsError == reply.OK {
		c.t.Fatalf("%s: %+v, %v", tool, result, err)
	}
	reply.Text = result.Content[0].(*sdk.TextContent).Text
	return result, reply
}

func (c mcpClient) do(tool string, args rig.Args) wire.Reply {
	c.t.Helper()
	_, reply := c.try(tool, args)
	if !reply.OK {
		c.t.Fatalf("%s: %s", tool, reply.Text)
	}
	return reply
}

func (s shop) wantTabs(t *testing.T, page string, count int) {
	t.Helper()
	if found := s.tabsAt(t, page); len(found) != count {
		t.Fatalf("want %d tabs at %s, got %+v", count, page, found)
	}
}

func (s shop) running(t *testing.T, id string) bool {
	return slices.ContainsFunc(rig.JSON[struct {
		Data struct {
			Sessions []session.Summary `json:"sessions"`
		} `json:"data"`
	}](t, s.Home, "session", "list").Data.Sessions, func(s session.Summary) bool { return s.ID == id && s.Running })
}

// hang starts a call that never ends by itself, and returns once the page has begun on it.
func (s shop) hang(ctx context.Context, c mcpClient, path string) <-chan error {
	begun, ended := make(chan bool, 1), make(chan error, 1)
	s.Site.HandleFunc(path, func(http.ResponseWriter, *http.Request) { begun <- true })
	go func() {
		_, err := c.CallTool(ctx, &sdk.CallToolParams{Name: "browser_evaluate", Arguments: rig.Args{"expression": `new Promise(() => fetch("` + path + `"))`, "timeoutMs": 600000}})
		ended <- err
	}()
	testbrowser.Receive(c.t, begun)
	return ended
}

func TestMCPListsTheCatalogAndStartsNothing(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	c := connect(t, h)
	listed, err := c.ListTools(testbrowser.Context(t), nil)
	if err != nil || len(listed.Tools) != len(tools.Catalog())+1 {
		t.Fatal(listed, err)
	}
	for _, tool := range tools.Catalog() {
		got := listed.Tools[slices.IndexFunc(listed.Tools, func(l *sdk.Tool) bool { return l.Name == tool.Name })]
		var declared, shown map[string]any
		rig.Check(t, wire.ParseJSON(wire.JSON(tool.Schema()), &declared), wire.ParseJSON(wire.JSON(got.InputSchema), &shown))
		// An optional argument that the instructions name, or a reply will, may be left out.
		maps.DeleteFunc(declared["properties"].(map[string]any), func(name string, _ any) bool {
			isShared := slices.Contains([]string{"tabId", "timeoutMs", "waitUntil", "button", "modifiers"}, name) && strings.Contains(c.InitializeResult().Instructions, name)
			return (isShared || slices.Contains([]string{"cursor", "maxChars", "overwrite", "secrets"}, name)) && shown["properties"].(map[string]any)[name] == nil && !slices.Contains(tool.Schema().Required, name)
		})
		if !reflect.DeepEqual(shown, declared) || got.Description != tool.Description {
			t.Errorf("%s is listed as %+v", tool.Name, got)
		}
		readOnly := got.Annotations != nil && got.Annotations.ReadOnlyHint
		if want, known := map[string]bool{"browser_snapshot": true, "browser_click": false, "browser_screenshot": false}[tool.Name]; known && readOnly != want {
			t.Errorf("%s: read-only is %t", tool.Name, readOnly)
		}
	}
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(h.Path("relay.log")); err == nil {
		t.Fatal("a relay was started")
	}
}

func TestMCP(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	open := func(c mcpClient, query string) wire.Reply {
		return c.do("new_tab", rig.Args{"url": s.Site.URL("/form.html?" + query)})
	}

	t.Run("a form, with progress and a picture", func(t *testing.T) {
		c := connect(t, s.Home)
		page := open(c, "form")
		if _, bad := c.try("click", rig.Args{"targt": "e1"}); bad.OK || !strings.Contains(bad.Text, "Did you mean target?") {
			t.Fatal(bad.Text)
		}
		c.do("batch", rig.Args{"steps": []rig.Args{
			{"tool": "fill", "args": rig.Args{"fields": []rig.Args{{"target": rig.RefIn(t, page, `"Name"`), "text": "Zoë"}, {"target": "#country", "text": "Norway"}}}},
			{"tool": "click", "args": rig.Args{"target": "getByLabel('Terms')"}},
		}})
		if first, second := testbrowser.Receive(t, c.progress), testbrowser.Receive(t, c.progress); first != "Step 1 of 2: fill" || second != "Step 2 of 2: click" {
			t.Fatal(first, second)
		}
		c.do("click", rig.Args{"target": rig.RefIn(t, page, `button "Join"`)})
		if got := testbrowser.Receive(t, s.submitted); got != "name=Zo%C3%AB&country=Norway&terms=on&code=" {
			t.Fatal(got)
		}
		c.do("evaluate", rig.Args{"expression": `document.body.style.height = "2500px"`})
		for _, args := range []rig.Args{nil, {"fullPage": true}, {"tile": 2}} {
			shot, _ := c.try("screenshot", args)
			picture := shot.Content[1].(*sdk.ImageContent)
			if got, err := png.Decode(bytes.NewReader(picture.Data)); err != nil || picture.MIMEType != "image/png" || got.Bounds().Dy() > 2000 {
				t.Fatal(args, picture.MIMEType, err)
			}
		}
	})

	t.Run("a held call", func(t *testing.T) { heldOverMCP(t, s) })

	t.Run("cancelling frees the tab", func(t *testing.T) {
		c := connect(t, s.Home)
		open(c, "cancel")
		ctx, cancel := context.WithCancel(t.Context())
		ended := s.hang(ctx, c, "/cancelled")
		cancel()
		_ = testbrowser.Receive(t, ended)
		c.do("snapshot", nil)
	})

	t.Run("turns and the end", func(t *testing.T) {
		c, neighbour := connect(t, s.Home), connect(t, s.Home)
		open(neighbour, "neighbour")
		open(c, "unmarked")
		open(c, "marked")
		c.do("mark_deliverable", nil)
		c.do("end_turn", nil)
		s.wantTabs(t, "?unmarked", 0)
		open(c, "last")
		if err := c.Close(); err != nil {
			t.Fatal(err)
		}
		s.wantTabs(t, "?last", 0)
		s.wantTabs(t, "?marked", 1)
		s.wantTabs(t, "?neighbour", 1)

		s.hang(t.Context(), neighbour, "/terminated")
		if err := neighbour.server.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		_ = neighbour.Wait()
		s.wantTabs(t, "?neighbour", 0)
	})

	t.Run("a relay restart", func(t *testing.T) {
		c := connect(t, s.Home, "--session", "lasting")
		page := open(c, "restart")
		rig.JSON[struct{}](t, s.Home, "daemon", "restart")
		s.AwaitBrowsers(t, 1)
		testbrowser.Eventually(t, "the server to rejoin with no call", func() bool { return s.running(t, "lasting") })
		if refused := s.Run(t, "session", "stop", "lasting"); !strings.Contains(refused.Stderr, "--force") {
			t.Fatalf("%+v", refused)
		}
		rig.JSON[struct{}](t, s.Home, "daemon", "stop")
		c.do("fill", rig.Args{"target": rig.RefIn(t, page, `"Code"`), "text": "still"})
		if got := rig.Peek[string](t, s.Browser, page.Tab.TargetID, "code.value"); got != "still" {
			t.Fatal(got)
		}

		rig.JSON[struct{}](t, s.Home, "session", "prune")
		s.wantTabs(t, "?restart", 1)
		if err := c.server.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		testbrowser.Eventually(t, "the client to be missed", func() bool { return !s.running(t, "lasting") })
		rig.JSON[struct{}](t, s.Home, "session", "prune")
		s.wantTabs(t, "?restart", 0)
	})

	t.Run("a launched browser", func(t *testing.T) {
		c := connect(t, s.Home, "--launch")
		profile := s.Path("launched", open(c, "launched").Tab.BrowserID)
		s.wantTabs(t, "?launched", 0)
		_, before := os.Stat(profile)
		if err := c.Close(); err != nil || before != nil {
			t.Fatal(err, before)
		}
		if _, err := os.Stat(profile); err == nil {
			t.Fatal("the profile is still there")
		}
	})
}
