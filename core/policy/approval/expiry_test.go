package approval

import (
	"testing"
	"testing/synctest"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// The clock is a fake: sleeping takes no time.
func TestAHeldCallExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shown := make(chan string, 10)
		var browser *port.Port
		browser = port.New(func(f wire.Frame) {
			if f.Method == port.OpAsk || f.Method == port.OpUnask {
				shown <- f.Method
			}
			browser.Deliver(wire.Result(f.ID, "", nil))
		})
		g, err := Start(t.Context(), browser, port.Host{Capabilities: []string{port.CanNotify}}, func() {})
		if err != nil {
			t.Fatal(err)
		}
		unanswered, _ := g.Hold(&Hold{Request: Request{Session: "a"}})
		if approved, err := g.Take(t.Context(), unanswered, Lifetime-time.Second, unhindered); approved || err != nil || len(g.View().Pending) != 1 {
			t.Fatalf("before its time: %t, %v, %+v", approved, err, g.View().Pending)
		}
		if _, err := g.Take(t.Context(), unanswered, Lifetime, unhindered); !wire.HasCode(err, wire.Timeout) || len(g.View().Pending) != 0 {
			t.Fatalf("after its time: %v, %+v", err, g.View().Pending)
		}
		if len(shown) != 2 || <-shown != port.OpAsk || <-shown != port.OpUnask {
			t.Error("its notification was not shown and then cleared")
		}
		if err := g.Answer(port.Answer{ID: unanswered.ID, Answer: wire.AnswerOnce}); !wire.HasCode(err, wire.NotFound) {
			t.Errorf("a late answer: %v", err)
		}

		allowed, _ := g.Hold(&Hold{Request: Request{Session: "a"}})
		if err := g.Answer(port.Answer{ID: allowed.ID, Answer: wire.AnswerOnce}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(Lifetime + time.Second)
		if approved, err := g.Take(t.Context(), allowed, 0, unhindered); approved || !wire.HasCode(err, wire.NotFound) {
			t.Errorf("an approval that was not used in time: %t, %v", approved, err)
		}
	})
}

func unhindered() error { return nil }
