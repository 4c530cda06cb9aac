//go:build soak

package soak

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

// The user types this, which no session does.
const usersText = "ZZZZZZZZ"

// usersPart is the part of each page that only the user touches. It is large, since the browser's debugging bar comes and goes.
const usersPart = `<textarea id=draft style="position:fixed;inset:25% 50% 0 0;width:50%;height:75%" oninput="did('drafted')"></textarea>
	<a id=link target=_blank style="position:fixed;inset:25% 0 0 50%">Read</a><script>
	did = (what) => navigator.sendBeacon("/did" + location.search + "&what=" + what);
	link.href = "/linked";
	link.onpointerdown = () => { link.href = "/linked?name=link-" + Math.random(); did("touched") };
	draft.onpointerdown = onkeydown = () => did("touched")</script>`

// serveUser notes what the pages say that the user has done.
func (s *soak) serveUser() {
	s.Site.HandleFunc("/did", func(_ http.ResponseWriter, r *http.Request) {
		s.tally.userDid(r.FormValue("name"), r.FormValue("what"))
	})
	s.Site.HandleFunc("/linked", func(w http.ResponseWriter, r *http.Request) {
		s.tally.userDid(r.FormValue("name"), "opened")
		fmt.Fprint(w, "Linked")
	})
}

func (t *tally) userDid(name, what string) {
	t.change(func() {
		if t.users[name] == "" || what != "touched" {
			t.users[name] = what
		}
	})
}

func nameOf(tab rig.Tab) string {
	address, err := url.Parse(tab.URL)
	if err != nil {
		return ""
	}
	return address.Query().Get("name")
}

// isUsers reports whether the user has opened a tab, or done something in it.
func (t *tally) isUsers(tab rig.Tab) (is bool) {
	t.change(func() { is = t.users[nameOf(tab)] != "" || strings.Contains(tab.URL, "/linked") })
	return is
}

// userActs are what the user does while the sessions go on working, in the same tabs too. Each ends in the user's own tab.
func (s *soak) userActs(home rig.Tab) map[string]func() {
	draft, link := s.user.PlaceOf(home.TargetID, "#draft"), s.user.PlaceOf(home.TargetID, "#link")
	inAgentsTab := func(act func()) func() {
		return s.toAgentsTab(func(tab rig.Tab) {
			rig.Chrome[any](s.T, s.Browser, "chrome.tabs.update(%d, {active: true}).catch(() => {})", tab.ID)
			act()
			s.user.Visit(home.ID, home.TargetID)
		})
	}
	opens := func() {
		s.user.ClickAt(link, []int{rig.LeftButton, rig.MiddleButton}[s.random.IntN(2)])
	}
	return map[string]func(){
		"user types in an agent's tab": inAgentsTab(func() {
			s.user.ClickAt(draft, rig.LeftButton)
			s.user.Type(usersText)
		}),
		"user opens a link in an agent's tab": inAgentsTab(opens),
		"user opens a link in a claimed tab": func() {
			s.user.Visit(home.ID, home.TargetID)
			opens()
		},
	}
}

// readClaimed is a session that keeps claiming the user's tab, and runs scripts and scrolls there.
func (w *worker) readClaimed(ctx context.Context, home rig.Tab) {
	for w.tally.calls.Load() < *calls && ctx.Err() == nil {
		ok := w.call(ctx, "claim_tab", rig.Args{"tabId": home.ID, "title": home.Title, "url": home.URL}).OK
		for step := 0; ok && step < 20; step++ {
			ok = w.call(ctx, "evaluate", rig.Args{"expression": "new Promise((done) => setTimeout(done, 300))"}).OK &&
				w.call(ctx, "scroll", rig.Args{"deltaY": 1}).OK
		}
		w.call(ctx, wire.TurnEnd, nil)
	}
	w.end(ctx)
}

// checkUsersThings sees that each draft and each link of the user's is still open, and takes the user's tabs out of open.
func (s *soak) checkUsersThings(open map[int]rig.Tab) {
	found := map[string]bool{}
	for id, tab := range open {
		if !s.tally.isUsers(tab) {
			continue
		}
		delete(open, id)
		found[nameOf(tab)] = s.tally.users[nameOf(tab)] != "drafted" || rig.Peek[bool](s.T, s.Browser, tab.TargetID, `draft.value.includes("Z")`)
	}
	counts := map[string]int{}
	var lost []string
	for name, what := range s.tally.users {
		if counts[what]++; what != "touched" && name != "user" && !found[name] {
			lost = append(lost, name)
		}
	}
	fmt.Printf("the user wrote %d drafts in agents' tabs and opened %d links, and lost %d\n", counts["drafted"], counts["opened"], len(lost))
	if len(lost) > 0 || counts["drafted"] == 0 || counts["opened"] == 0 {
		s.Errorf("the user must have done both and lost nothing, but lost %q", lost)
	}
}
