// Package selftest tries an agent's everyday work in a browser, on pages of its own.
package selftest

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"pi-browser/core/wire"
)

// Together they keep a run under a minute.
const (
	stepsBound   = 45 * time.Second
	cleanupBound = 10 * time.Second
)

// Caller makes a call in a session that has no tabs and that nobody else uses.
type Caller func(ctx context.Context, method string, args wire.RawJSON) wire.Reply

// Result is how a step went.
type Result struct {
	Name   string
	Detail string // what it has shown, unless it failed
	Took   time.Duration
	Err    error
}

type run struct {
	caller Caller
	site   *site
	dir    string // for files
	main   int    // the tab that most steps work in
}

// Run goes through the steps, and leaves no tab or file behind. If the page does not open, no other step is tried.
// The pages are served on that port of loopback, or on any for 0.
func Run(ctx context.Context, port int, caller Caller) (results []Result, err error) {
	r := &run{caller: caller}
	if r.site, err = serve(port); err != nil {
		return nil, err
	}
	defer r.site.Close()
	if r.dir, err = os.MkdirTemp("", "pi-browser-self-test-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(r.dir)
	defer r.closeLeftovers(context.WithoutCancel(ctx))

	ctx, cancel := context.WithTimeoutCause(ctx, stepsBound, errors.New("not tried, since the steps before it took too long"))
	defer cancel()
	for _, step := range steps {
		began, err := time.Now(), context.Cause(ctx)
		if err == nil {
			results = append(results, Result{Name: step.name, Detail: step.shows, Err: step.run(r, ctx), Took: time.Since(began)})
		} else {
			results = append(results, Result{Name: step.name, Err: err})
		}
		if r.main == 0 {
			break
		}
	}
	return results, nil
}

// arguments are those of every tool that a step calls.
type arguments struct {
	TabID         int      `json:"tabId,omitzero"`
	Action        string   `json:"action,omitempty"`
	Target        string   `json:"target,omitempty"`
	Text          string   `json:"text,omitempty"`
	Key           string   `json:"key,omitempty"`
	URL           string   `json:"url,omitempty"`
	Title         string   `json:"title,omitempty"`
	Query         string   `json:"query,omitempty"`
	Path          string   `json:"path,omitempty"`
	Files         []string `json:"files,omitempty"`
	TimeoutMs     int      `json:"timeoutMs,omitzero"`
	Force         bool     `json:"force,omitzero"`
	UserRequested bool     `json:"userRequested,omitzero"`
}

func (r *run) call(ctx context.Context, tool string, args arguments) (wire.Reply, error) {
	reply := r.caller(ctx, wire.ToolName(tool), wire.JSON(args))
	return reply, failureOf(reply)
}

// failureOf keeps a reply's first line, since the rest may be a page.
func failureOf(reply wire.Reply) error {
	if reply.OK {
		return nil
	}
	line, _, _ := strings.Cut(reply.Text, "\n")
	return errors.New(line)
}

// tabs lists those at one of the test's pages, or at any of them.
func (r *run) tabs(ctx context.Context, page string) ([]wire.Tab, error) {
	reply, err := r.call(ctx, "tabs", arguments{Query: r.site.url})
	if err != nil {
		return nil, err
	}
	var data struct {
		Tabs []wire.Tab `json:"tabs"`
	}
	err = wire.ParseJSON(reply.Data, &data)
	return slices.DeleteFunc(data.Tabs, func(tab wire.Tab) bool { return !strings.HasPrefix(tab.URL, r.site.url+page) }), err
}

// closeLeftovers closes what a failed step has left, also a tab that it had released.
func (r *run) closeLeftovers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, cleanupBound)
	defer cancel()
	left, _ := r.tabs(ctx, "") // a browser that cannot list its tabs has failed a step
	for _, tab := range left {
		_, _ = r.call(ctx, "close_tab", arguments{TabID: tab.TabID, Force: true, UserRequested: true})
	}
}
