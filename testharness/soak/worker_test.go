//go:build soak

package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// tally compares what the sessions asked for with what the pages tell the server. Each page has a name of its own.
type tally struct {
	calls atomic.Int64

	mu            sync.Mutex
	clicksOwed    map[string]int    // by page: asked for, and not heard of yet
	clicksFailed  map[string]int    // by page
	users         map[string]string // by page: what the user did there
	failures      map[wire.Code]int
	wrongs, hangs []string
}

func newTally() *tally {
	return &tally{clicksOwed: map[string]int{}, clicksFailed: map[string]int{}, users: map[string]string{}, failures: map[wire.Code]int{}}
}

func (t *tally) change(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

func (t *tally) wrong(format string, args ...any) {
	t.change(func() { t.wrongs = append(t.wrongs, fmt.Sprintf(format, args...)) })
}

func (t *tally) servePage(w http.ResponseWriter, _ *http.Request) {
	site.WritePage(w, `<h1></h1><input aria-label=Note oninput="tell('&text=' + value)"><button onclick="tell('')">Go</button><script>
		document.querySelector("h1").textContent = new URLSearchParams(location.search).get("name") + ".";
		tell = (more) => navigator.sendBeacon("/heard" + location.search + more)</script>`+usersPart)
}

func (t *tally) heard(r *http.Request) {
	name, owed := r.FormValue("name"), 0
	if text := r.FormValue("text"); text != "" && !strings.HasPrefix(text, name+".") && !strings.Contains(text, usersText[:1]) {
		t.wrong("page %s got the text %s", name, text)
	} else if !r.Form.Has("text") {
		if t.change(func() { t.clicksOwed[name]--; owed = t.clicksOwed[name] }); owed < 0 {
			t.wrong("page %s got a click that nobody asked for", name)
		}
	}
}

// unheard counts the clicks that were said to be done, and that no page told of. A page that is struck may not get to.
func (t *tally) unheard() (count int) {
	t.change(func() {
		for name, owed := range t.clicksOwed {
			count += max(0, owed-t.clicksFailed[name])
		}
	})
	return count
}

// worker is one session. It works in turns, in two tabs at a time, and ends a turn at its first failure.
type worker struct {
	site    *site.Site
	pairing link.Pairing
	tally   *tally
	name    string
	random  *rand.Rand
	client  *client.Client
	pages   int
}

func (w *worker) run(ctx context.Context) {
	for w.tally.calls.Load() < *calls && ctx.Err() == nil {
		w.turn(ctx)
		w.call(ctx, wire.TurnEnd, nil)
	}
	w.end(ctx)
}

func (w *worker) end(ctx context.Context) {
	for ctx.Err() == nil && !w.call(ctx, wire.SessionEnd, nil).OK {
		time.Sleep(time.Second)
	}
}

func (w *worker) turn(ctx context.Context) {
	var names [2]string
	var ids [2]int
	for i := range names {
		w.pages++
		names[i] = fmt.Sprint(w.name, "-", w.pages)
		reply := w.call(ctx, "new_tab", rig.Args{"url": w.site.At(w.name+".test", "/page?name="+names[i])})
		if !reply.OK || reply.Tab == nil {
			return
		}
		ids[i] = reply.Tab.TabID
	}
	for step := range 80 {
		// The second tab is current, and is reached without its id.
		i, tool, args := w.random.IntN(2), "snapshot", rig.Args{}
		if i == 0 {
			args["tabId"] = ids[0]
		}
		switch w.random.IntN(4) {
		case 0:
			tool, args["target"] = "click", "getByRole('button', {name: 'Go', exact: true})"
			w.tally.change(func() { w.tally.clicksOwed[names[i]]++ })
		case 1:
			tool, args["target"], args["text"] = "fill", "getByLabel('Note')", fmt.Sprint(names[i], ".", step)
		case 2:
			tool, args["expression"] = "evaluate", "document.querySelector('h1')?.textContent"
		}
		reply := w.call(ctx, tool, args)
		if tool == "click" && !reply.OK {
			w.tally.change(func() { w.tally.clicksFailed[names[i]]++ })
		}
		if !reply.OK || reply.Tab == nil || reply.Tab.TabID != ids[i] && strings.Contains(reply.Text, "The tab has closed") {
			return
		}
		if reply.Tab.SessionID != w.name || strings.Contains(reply.Text, names[1-i]+".") {
			w.tally.wrong("%s for page %s was answered: %s", tool, names[i], reply.Text)
		}
	}
}

func (w *worker) call(ctx context.Context, method string, args rig.Args) wire.Reply {
	ctx, cancel := context.WithTimeout(ctx, testbrowser.Patience)
	defer cancel()
	for w.client == nil && ctx.Err() == nil {
		if w.client, _ = client.Dial(ctx, w.pairing); w.client == nil {
			time.Sleep(50 * time.Millisecond)
		}
	}
	reply := wire.Failure(context.DeadlineExceeded)
	if w.client != nil {
		reply = w.client.Call(ctx, wire.Envelope{Session: w.name, Client: wire.ClientPi}, method, wire.JSON(args))
	}
	w.tally.calls.Add(1)
	if reply.OK {
		return reply
	}
	w.tally.change(func() {
		if w.tally.failures[reply.Error.Code]++; ctx.Err() != nil {
			w.tally.hangs = append(w.tally.hangs, w.name+" "+method)
		}
	})
	if reply.Error.Code == wire.Internal {
		fmt.Printf("%s %s: %s\n", w.name, method, reply.Text)
	} else if reply.Error.Code == wire.OutcomeUnknown && w.client != nil {
		w.client.Close()
		w.client = nil
	}
	return reply
}
