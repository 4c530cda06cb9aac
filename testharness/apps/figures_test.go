//go:build apps

package apps

import (
	"fmt"
	"sync"
	"testing"

	"pi-browser/testharness/oracle"
)

// figures counts what the oracle has checked and found in a test's subtests.
type figures struct {
	mutex                           sync.Mutex
	pages, words, controls, actions int
	denials                         map[oracle.Denial]int
	differences                     map[oracle.Check]int
}

// newFigures returns figures that are printed when the test ends.
func newFigures(t *testing.T) *figures {
	f := &figures{denials: map[oracle.Denial]int{}, differences: map[oracle.Check]int{}}
	t.Cleanup(func() {
		if f.pages > 0 {
			fmt.Printf("oracle: %d pages, %d words, %d controls; differences: %d missing, %d controls, %d phantom\n",
				f.pages, f.words, f.controls, f.differences[oracle.Missing], f.differences[oracle.Controls], f.differences[oracle.Phantom])
		}
		fmt.Printf("oracle: %d actions, of which %d said \"No change\" and %d \"reads as before\"; differences: %d\n",
			f.actions, f.denials[oracle.DeniesAll], f.denials[oracle.DeniesText], f.differences[oracle.Change])
	})
	return f
}

func (f *figures) addPage(result oracle.Result) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.pages, f.words, f.controls = f.pages+1, f.words+result.Words, f.controls+result.Controls
	for _, d := range result.Differences {
		f.differences[d.Check]++
	}
}

func (f *figures) addAction(reply string, differences []oracle.Difference) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.actions++
	f.denials[oracle.DenialIn(reply)]++
	f.differences[oracle.Change] += len(differences)
}
