package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"pi-browser/core/call"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
	"pi-browser/relay/app/mcp"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

var encoding = codec.NewO200kBase()

func wantTokens(t *testing.T, what, text string, budget int) {
	t.Helper()
	count, err := encoding.Count(text)
	t.Logf("%s takes %d tokens", what, count)
	if err != nil || count > budget {
		t.Errorf("%s takes %d tokens, and the budget is %d (%v)", what, count, budget, err)
	}
}

func TestToolDefinitionsKeepTheirBudgets(t *testing.T) {
	t.Parallel()
	type definition struct {
		Name        string         `json:"name"`
		Description string         `json:"description"`
		Parameters  *schema.Schema `json:"parameters"`
	}
	for budget, tiers := range map[int][]call.Tier{300: {call.Entry}, 1800: {call.Entry, call.Everyday}} {
		var offered []definition
		for _, tool := range tools.Catalog() {
			if slices.Contains(tiers, tool.Tier) {
				offered = append(offered, definition{tool.Name, tool.Description, tool.Schema()})
			}
		}
		wantTokens(t, fmt.Sprint("defining ", tiers), string(wire.JSON(offered)), budget)
	}
	type listing struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		InputSchema any    `json:"inputSchema"`
	}
	var listed []listing
	for _, tool := range mcp.Tools() {
		listed = append(listed, listing{tool.Name, tool.Description, tool.InputSchema})
	}
	wantTokens(t, "MCP's list", mcp.Instructions+string(wire.JSON(listed)), 4500)
}

// The budgets are 0.6 times what the cheapest peer needs on the benchmark's pages, and 1.5 times the plain text of documentation.
func TestRepliesKeepTheirBudgets(t *testing.T) {
	t.Parallel()
	var bench struct {
		Pages map[string]struct {
			HTML string `json:"html"`
		} `json:"PAGES"`
		Fields []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"FIELDS"`
	}
	export := exec.Command("node", "-e", `import(process.argv[1]).then((m) => console.log(JSON.stringify(m)))`, rig.Root("testharness", "bench", "pages.ts"))
	if result := rig.Finish(t, export); wire.ParseJSON([]byte(result.Stdout), &bench) != nil || result.Status != 0 {
		t.Fatalf("cannot read the benchmark's pages: %s", result.Stderr)
	}
	whole := args{"maxChars": 10_000_000}
	scenarios{
		"the form": func(s scene) {
			opened := s.Open(bench.Pages["form"].HTML)
			var fields []args
			for _, field := range bench.Fields {
				fields = append(fields, args{"target": s.Ref(field.Name), "text": field.Value})
			}
			s.Do("batch", args{"steps": []args{{"tool": "fill", "args": args{"fields": fields}}, {"tool": "click", "args": args{"target": s.Ref("Sign up")}}}}, "Welcome, Ada")
			s.Sees("sent.length", "10")
			wantTokens(s.T, "the task", opened.Text+"\n"+s.Last.Text, 419)
		},
		"1,000 elements": func(s scene) {
			s.Open(bench.Pages["table-1k"].HTML)
			wantTokens(s.T, "the whole page", s.Do("snapshot", whole, "Edit 125").Text, 5532)
		},
		"10,000 elements": func(s scene) {
			wantTokens(s.T, "the default snapshot", s.Open(bench.Pages["table-10k"].HTML, "Edit 100").Text, 4500)
			wantTokens(s.T, "the whole page", s.Do("snapshot", whole, "Edit 1250").Text, 58513)
		},
		"documentation, which Go comes with": func(s scene) {
			root := strings.TrimSpace(rig.Finish(s.T, exec.Command("go", "env", "GOROOT")).Stdout)
			s.rig.Site.Handle("/doc/", http.FileServer(http.Dir(root)))
			s.Do("new_tab", args{"url": s.rig.Site.URL("/doc/go_spec.html")})
			plain, _ := encoding.Count(rig.Peek[string](s.T, s.rig.Browser, s.Tab.TargetID, "document.body.innerText"))
			wantTokens(s.T, "the whole page", s.Do("snapshot", whole, "Size and alignment guarantees").Text, plain*3/2)
		},
	}.runIn(t, rig.WithExtension(t, chromium.Options{}))
}
