//go:build apps

package errands

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

type score struct {
	tool, errand  string
	done          bool
	calls, tokens int
	time          time.Duration
	lags          []time.Duration
}

type scores []score

func (all scores) where(holds func(score) bool) scores {
	return slices.DeleteFunc(slices.Clone(all), func(s score) bool { return !holds(s) })
}

func (all scores) sum() (total score) {
	for _, s := range all {
		total.calls, total.tokens, total.time = total.calls+s.calls, total.tokens+s.tokens, total.time+s.time
		total.lags = append(total.lags, s.lags...)
	}
	return total
}

func (s score) cell() string {
	return fmt.Sprintf("%d / %d / %.1f", s.calls, s.tokens, s.time.Seconds())
}

func (all scores) each(name func(score) string) (names []string) {
	for _, s := range all {
		if !slices.Contains(names, name(s)) {
			names = append(names, name(s))
		}
	}
	return names
}

// tables returns Markdown. A peer is compared with pi-browser on the errands that the peer did.
func (all scores) tables() string {
	tools := all.each(func(s score) string { return s.tool })
	var out strings.Builder
	row := func(label string, cell func(tool string) string) {
		for _, tool := range tools {
			label += " | " + cell(tool)
		}
		fmt.Fprintf(&out, "| %s |\n", label)
	}
	doneBy := func(tool string) scores { return all.where(func(s score) bool { return s.tool == tool && s.done }) }
	row("Calls / tokens / seconds", strings.Clone)
	row("---", func(string) string { return "---:" })
	for _, errand := range all.each(func(s score) string { return s.errand }) {
		row(errand, func(tool string) string {
			if done := doneBy(tool).where(func(s score) bool { return s.errand == errand }); len(done) > 0 {
				return done[0].cell()
			}
			return "not done"
		})
	}
	row("Errands done", func(tool string) string { return fmt.Sprint(len(doneBy(tool))) })
	row("Their sum", func(tool string) string { return doneBy(tool).sum().cell() })
	row("pi-browser on those, over that", func(tool string) string {
		theirs := doneBy(tool)
		same := doneBy(ours).where(func(s score) bool {
			return slices.ContainsFunc(theirs, func(o score) bool { return o.errand == s.errand })
		})
		a, b := same.sum(), theirs.sum()
		return fmt.Sprintf("%.2f / %.2f / %.2f", float64(a.calls)/float64(b.calls), float64(a.tokens)/float64(b.tokens), a.time.Seconds()/b.time.Seconds())
	})
	if lags := slices.Sorted(slices.Values(doneBy(ours).sum().lags)); len(lags) > 0 {
		fmt.Fprintf(&out, "\nFrom the page's last change to our reply, in %d calls: median %d ms, 95th percentile %d ms\n",
			len(lags), lags[len(lags)/2].Milliseconds(), lags[len(lags)*95/100].Milliseconds())
	}
	return out.String()
}
