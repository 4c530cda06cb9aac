package ledger

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pi-browser/core/wire"
)

// expectation is the rules of docs/guides/tabs.md, kept in other terms than the ledger's: by counting turns.
type expectation struct {
	session  string
	theUsers bool
	markedIn int // the turn, or -1
}

func TestHistoriesFollowTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		book := New()
		held, turn, lastID := map[int]*expectation{}, map[string]int{}, 0
		anySession := rapid.SampledFrom([]string{"a", "b", "c"})
		withTab := func(change func(id int)) func(*rapid.T) {
			return func(t *rapid.T) {
				if len(held) > 0 {
					change(rapid.SampledFrom(slices.Sorted(maps.Keys(held))).Draw(t, "tab"))
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"open or claim": func(t *rapid.T) {
				session, claimed := anySession.Draw(t, "session"), rapid.Bool().Draw(t, "claimed")
				lastID++
				book.Join(session, wire.ClientPi)
				book.Tabs[lastID] = &Tab{Session: session, Claimed: claimed, GroupID: 7}
				held[lastID] = &expectation{session, claimed, -1}
			},
			"mark": withTab(func(id int) {
				book.Tabs[id].Mark, book.Tabs[id].Renewed = Handoff, true
				held[id].markedIn = turn[held[id].session]
			}),
			"the user visits": withTab(func(id int) {
				book.Tabs[id].SawVisit()
				held[id].theUsers = held[id].theUsers || held[id].markedIn >= 0
			}),
			"the user regroups": withTab(func(id int) {
				book.Tabs[id].SawInGroup(0)
				held[id].theUsers = true
			}),
			"restart": func(t *rapid.T) {
				stored := New()
				err := wire.ParseJSON(wire.JSON(book), stored)
				if diff := cmp.Diff(book, stored); err != nil || diff != "" || !stored.Sound() {
					t.Fatalf("the ledger did not survive storage: %v\n%s", err, diff)
				}
				book = stored
			},
			"tidy": func(t *rapid.T) {
				session := anySession.Draw(t, "session")
				occasion := rapid.SampledFrom([]Occasion{Cleanup, TurnEnd, TurnAbort, SessionEnd, Idle}).Draw(t, "occasion")
				var want Plan
				for _, id := range slices.Sorted(maps.Keys(held)) {
					tab := held[id]
					marked := tab.markedIn >= 0 && (occasion != TurnEnd || tab.markedIn == turn[session])
					switch {
					case tab.session != session:
					case occasion == TurnAbort:
						want.Kept = append(want.Kept, id)
					case tab.theUsers:
						want.Released = append(want.Released, id)
						delete(held, id)
					case marked, occasion == Idle:
						if want.Kept = append(want.Kept, id); occasion == SessionEnd {
							delete(held, id)
						}
					default:
						want.Close = append(want.Close, id)
						delete(held, id)
					}
				}
				plan := book.Tidy(session, occasion)
				if diff := cmp.Diff(want, plan); diff != "" {
					t.Fatalf("the plan differs (-want +got):\n%s", diff)
				}
				// As after a crash before any tab was closed.
				if occasion != TurnAbort && occasion != Idle {
					if again := book.Tidy(session, Cleanup); !slices.Equal(again.Close, plan.Close) || again.Released != nil {
						t.Fatalf("cleaning up again gives %+v after %+v", again, plan)
					}
				}
				for _, id := range plan.Close {
					delete(book.Tabs, id)
				}
				if occasion == TurnEnd {
					turn[session]++
				}
			},
			"": func(t *rapid.T) {
				if got, want := slices.Sorted(maps.Keys(book.Tabs)), slices.Sorted(maps.Keys(held)); !slices.Equal(got, want) {
					t.Fatalf("the ledger holds %v, want %v", got, want)
				}
			},
		})
	})
}

func TestAfterARestartTabsAreTheUsers(t *testing.T) {
	book := New()
	book.Join("a", wire.ClientPi)
	book.Tabs = map[int]*Tab{1: {Session: "a", TargetID: "same"}, 2: {Session: "a", TargetID: "old"}, 3: {Session: "a", TargetID: "gone"}}
	book.Reconcile(map[int]Observation{1: {TargetID: "same"}, 2: {TargetID: "new"}})
	if got := book.TabsOf("a"); !slices.Equal(got, []int{1}) {
		t.Errorf("the session still holds %v", got)
	}
}
