package journal

import (
	"testing"
	"time"

	"pi-browser/core/wire"
)

func TestAClickAccountsForOnePress(t *testing.T) {
	var log InputLog
	for _, event := range []string{`{"type":"mousePressed"}`, `{"type":"mouseReleased"}`} {
		log.Begin("Input.dispatchMouseEvent", wire.RawJSON(event)) // neither has been answered
	}
	first := time.Now()
	for _, press := range []struct {
		at   time.Time
		want bool
	}{{first.Add(-time.Second), false}, {first, true}, {first.Add(time.Millisecond), false}, {first, true}} {
		if got := log.AccountsForPress(press.at); got != press.want {
			t.Errorf("a press %s after the click's is accounted for: %t", press.at.Sub(first), got)
		}
	}
}
