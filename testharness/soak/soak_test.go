//go:build soak

// Package soak runs many sessions against one browser while things break. It is too long for CI: ./build.sh soak runs it.
package soak

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

var (
	sessions = flag.Int("sessions", 8, "sessions at once")
	calls    = flag.Int64("calls", 10_000, "calls in all")
	every    = flag.Duration("every", 4*time.Second, "time between a recovery and the next fault")
	idle     = flag.Duration("idle", 3*time.Minute, "how long the browser is left without a relay at the end")
	seed     = flag.Uint64("seed", 1, "of the random choices")
)

// Memory may grow by this share between the second quarter of the first half and its end.
const allowedGrowth = 0.25

// A fault fails about one call of each session that it strikes.
const allowedFailures = 0.1

type soak struct {
	*testing.T
	*rig.Rig
	user       rig.User
	random     *rand.Rand
	tally      *tally
	recoveries map[string][]time.Duration
}

func TestSoak(t *testing.T) {
	r, user := rig.WithUser(t)
	s := &soak{t, r, user, rand.New(rand.NewPCG(*seed, 0)), newTally(), map[string][]time.Duration{}}
	s.Site.HandleFunc("/page", s.tally.servePage)
	s.Site.HandleFunc("/heard", func(_ http.ResponseWriter, r *http.Request) { s.tally.heard(r) })
	s.serveUser()
	home := rig.UserOpens(t, s.Browser, s.Site.URL("/page?name=user"))
	user.Visit(home.ID, home.TargetID)
	faults := s.tabFaults()
	maps.Copy(faults, s.userActs(home))
	before := rig.Tabs(t, s.Browser)
	pairing, err := s.Pairing()
	if err != nil {
		t.Fatal(err)
	}
	began := time.Now()
	var workers sync.WaitGroup
	for i := range *sessions {
		w := &worker{site: s.Site, pairing: pairing, tally: s.tally, name: fmt.Sprint("s", i), random: rand.New(rand.NewPCG(*seed, uint64(i+1)))}
		workers.Go(func() { w.run(t.Context()) })
	}
	reader := &worker{pairing: pairing, tally: s.tally, name: "reader"}
	workers.Go(func() { reader.readClaimed(t.Context(), home) })
	// The first half spares the relay and the core, whose memory a restart would reset.
	var memory []footprint
	for eighth := int64(1); eighth <= 4; eighth++ {
		s.breakThingsUntil(*calls*eighth/8, faults)
		memory = append(memory, s.footprint())
	}
	maps.Copy(faults, s.linkFaults())
	s.breakThingsUntil(*calls, faults)
	workers.Wait()

	after := rig.Tabs(t, s.Browser)
	for _, tab := range after {
		if tab.Active && tab.ID != home.ID && !s.tally.isUsers(tab) {
			s.tally.wrong("a tab that is not the user's is in front: %+v", tab)
		}
	}
	for id, tab := range before {
		if now := after[id]; now.URL != tab.URL || now.GroupID != tab.GroupID {
			s.tally.wrong("the user's tab was %+v and is %+v", tab, now)
		}
		delete(after, id)
	}
	fmt.Printf("%d calls by %d sessions in %s\n", s.tally.calls.Load(), *sessions, time.Since(began).Round(time.Second))
	s.checkUsersThings(after)
	s.report(after, memory)
	s.reconnectAfterIdling()
}

func (s *soak) report(leaked map[int]rig.Tab, memory []footprint) {
	fmt.Printf("failed calls, by code: %v\nwrong-tab or repeated actions: %d\nleaked tabs: %d\nhangs: %d\n", s.tally.failures, len(s.tally.wrongs), len(leaked), len(s.tally.hangs))
	for _, fault := range slices.Sorted(maps.Keys(s.recoveries)) {
		times := slices.Sorted(slices.Values(s.recoveries[fault]))
		fmt.Printf("%s: %d times, answering again after %s (median), %s (most)\n", fault, len(times), times[len(times)/2], times[len(times)-1])
	}
	for i, m := range memory {
		fmt.Printf("after %d calls: relay %.1f MB, core %.1f MB\n", *calls*int64(i+1)/8, m.relay, m.core)
	}
	if len(s.tally.wrongs)+len(leaked)+len(s.tally.hangs) > 0 {
		s.Errorf("wrong: %q\nleaked: %+v\nhangs: %q", s.tally.wrongs, leaked, s.tally.hangs)
	}
	failed := 0
	for _, times := range s.tally.failures {
		failed += times
	}
	if s.tally.failures[wire.Internal] > 0 || float64(failed) > allowedFailures*float64(s.tally.calls.Load()) {
		s.Error("calls failed that no fault accounts for")
	}
	unheard := s.tally.unheard()
	if fmt.Printf("clicks that succeeded and were not heard of: %d\n", unheard); unheard > s.faults() {
		s.Error("that is more than one for each fault")
	}
	if warm, last := memory[1], memory[3]; last.relay > warm.relay*(1+allowedGrowth) || last.core > warm.core*(1+allowedGrowth) {
		s.Error("memory is not flat")
	}
}

func (s *soak) faults() (count int) {
	for _, times := range s.recoveries {
		count += len(times)
	}
	return count
}

func (s *soak) breakThingsUntil(made int64, faults map[string]func()) {
	names := slices.Sorted(maps.Keys(faults))
	for time.Sleep(*every); s.tally.calls.Load() < made; time.Sleep(*every) {
		name := names[s.random.IntN(len(names))]
		began := time.Now()
		faults[name]()
		s.AwaitBrowsers(s.T, 1)
		s.recoveries[name] = append(s.recoveries[name], time.Since(began).Round(10*time.Millisecond))
	}
}

// toAgentsTab strikes one of the agents' tabs, which may close by itself at any moment.
func (s *soak) toAgentsTab(strike func(rig.Tab)) func() {
	return func() {
		tabs := slices.Collect(maps.Values(rig.Tabs(s.T, s.Browser)))
		tabs = slices.DeleteFunc(tabs, func(tab rig.Tab) bool { return tab.GroupTitle == "" || s.tally.isUsers(tab) })
		if len(tabs) > 0 {
			strike(tabs[s.random.IntN(len(tabs))])
		}
	}
}

func (s *soak) tabFaults() map[string]func() {
	byChrome := func(call string) func() {
		return s.toAgentsTab(func(tab rig.Tab) { rig.Chrome[any](s.T, s.Browser, "chrome.tabs."+call+".catch(() => {})", tab.ID) })
	}
	return map[string]func(){
		"tab closed":            byChrome("remove(%d)"),
		"tab discarded":         byChrome("discard(%d)"),
		"tab sent to chrome://": byChrome(`update(%d, {url: "chrome://version/"})`),
		"tab crashed": s.toAgentsTab(func(tab rig.Tab) {
			params := target.AttachToTargetParams{TargetID: target.ID(tab.TargetID), Flatten: new(true)}
			if attached, err := cdp.Call(s.Context(), s.Browser.Session(), target.AttachToTarget, params); err == nil {
				s.Browser.Conn.Send(string(attached.SessionID), page.CommandCrash, nil, func(wire.RawJSON, error) {})
			}
		}),
	}
}

func (s *soak) linkFaults() map[string]func() {
	reconnecting := func(fault func()) func() {
		return func() {
			before := s.AwaitBrowsers(s.T, 1)[0]
			fault()
			s.AwaitReconnection(s.T, before.ConnectionID)
		}
	}
	return map[string]func(){
		"relay killed":       reconnecting(func() { s.KillRelay(s.T) }),
		"worker stopped":     reconnecting(func() { rig.StopWorker(s.T, s.Browser) }),
		"core crashed":       reconnecting(func() { rig.CrashCore(s.T, s.Browser) }),
		"extension reloaded": reconnecting(func() { rig.ReloadExtension(s.T, s.Browser) }),
	}
}

func (s *soak) reconnectAfterIdling() {
	rig.JSON[struct{}](s.T, s.Home, "daemon", "stop")
	time.Sleep(*idle)
	began := time.Now()
	s.AwaitBrowsers(s.T, 1)
	took := time.Since(began).Round(10 * time.Millisecond)
	if fmt.Printf("a relay started after %s without one: connected in %s\n", *idle, took); took > 2*time.Second {
		s.Error("that is over 2 s")
	}
}

// footprint is the relay's resident memory and the core's linear memory, in MB.
type footprint struct{ relay, core float64 }

func (s *soak) footprint() footprint {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.RelayPID(s.T)))
	if err != nil {
		s.Fatal(err)
	}
	resident, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s+(\d+)`).FindSubmatch(status)[1]), 64)

	script, err := os.ReadFile(rig.Root("testharness", "rig", "testdata", "linear-memory.js"))
	if err != nil {
		s.Fatal(err)
	}
	linear := rig.Peek[float64](s.T, s.Browser, rig.Worker(s.T, s.Browser), string(script))
	return footprint{resident / (1 << 10), linear / (1 << 20)}
}
