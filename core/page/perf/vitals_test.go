package perf

import "testing"

func TestCLSIsTheWorstBurst(t *testing.T) {
	shifts := []Entry{{Start: 0, Value: 0.25, Element: 1}} // alone, since a pause follows
	for i := range 8 {                                     // cut after six, by the length of a burst
		shifts = append(shifts, Entry{Start: 1000 + 900*float64(i), Value: 0.0625, Element: 2})
	}
	shifts[3].Value, shifts[3].Element = 0.125, 3
	if score, largest := (Entries{Shifts: shifts}).CLS(); score != 0.4375 || largest.Element != 3 {
		t.Errorf("got %v, by %+v", score, largest)
	}
}

func TestINPLeavesOutOneInFifty(t *testing.T) {
	var e Entries
	for i := 1; i <= 50; i++ {
		e.Events = append(e.Events, Entry{Name: "click", Interaction: i, Duration: 16, Value: 5}, Entry{Name: "pointerup", Interaction: i, Duration: float64(i * 20), Element: 7})
		if got := e.INP(); got.Duration != float64(min(i, 49)*20) || got.Name != "click" || got.Element != 7 {
			t.Fatalf("after %d interactions it is %+v", i, got)
		}
	}
}
