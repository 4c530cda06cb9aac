package site

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Visit is what the server learnt of one load of the account page.
type Visit struct {
	Cookies string // sorted
	// The tokens that the page's first script found.
	Local, Session string
}

// SignedIn is a visit after /login as that user.
func SignedIn(user string) Visit {
	return Visit{fmt.Sprintf("sid=%s; theme=dark", user), "local-" + user, "session-" + user}
}

// Accounts is a web app whose login rests on a cookie, localStorage and sessionStorage.
type Accounts struct {
	mu     sync.Mutex
	visits []Visit
	strays []string
}

// ServeAccounts serves /login?user=NAME, /account and /logout, which clears the storage and goes straight on to /account.
func (s *Site) ServeAccounts() *Accounts {
	a := &Accounts{}
	s.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", "sid="+r.FormValue("user")+"; HttpOnly; SameSite=Strict")
		w.Header().Add("Set-Cookie", "theme=dark; Max-Age=86400")
		WritePage(w, `<script>const user = new URLSearchParams(location.search).get("user");
			localStorage.token = "local-" + user; sessionStorage.token = "session-" + user</script>Welcome`)
	})
	s.Serve("/logout", `<script>localStorage.clear(); sessionStorage.clear(); location.replace("/account")</script>`)
	s.Serve("/account", `<script>const ask = new XMLHttpRequest();
		ask.open("GET", "/whoami?" + new URLSearchParams({local: localStorage.token ?? "", session: sessionStorage.token ?? ""}), false); ask.send()</script>Account`)
	s.HandleFunc("/whoami", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		cookies := slices.Sorted(strings.SplitSeq(r.Header.Get("Cookie"), "; "))
		a.mu.Lock()
		defer a.mu.Unlock()
		a.visits = append(a.visits, Visit{strings.Join(cookies, "; "), r.FormValue("local"), r.FormValue("session")})
	})
	s.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.strays = append(a.strays, r.URL.Path)
	})
	return a
}

// Check returns an error unless the account page has been loaded once since the last check, like this, and nothing unknown was asked for.
func (a *Accounts) Check(want Visit) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	visits := a.visits
	if a.visits = nil; !slices.Equal(visits, []Visit{want}) || len(a.strays) > 0 {
		return fmt.Errorf("the server saw the visits %+v and the stray requests %q; want %+v", visits, a.strays, want)
	}
	return nil
}
