package devtools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page/perf"
	"pi-browser/core/page/sourcemap"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

const (
	listedTasks    = 3
	listedRequests = 3
)

// figures is the value of a measurement's reply. Its times are in milliseconds.
type figures struct {
	LCP        *float64 `json:"lcp"`
	CLS        float64  `json:"cls"`
	INP        *float64 `json:"inp"`
	LongTasks  int      `json:"longTasks"`
	Background bool     `json:"background"`
}

func reportMeasurement(ctx context.Context, p *call.PageCall, r perf.Result) {
	p.Say("Measured %.1f s%s.", (r.Now-max(r.Since, 0))/1000, wording.When(r.Since < 0, ", since the latest page began to load"))
	value := reportVitals(ctx, p, r.Entries)
	reportTasks(ctx, p, r)
	reportRequests(p, r.Requests)
	tab, _ := p.Browser.Port.Tab(ctx, p.Tab.ID) // one that cannot be found is not in front
	value.LongTasks, value.Background = len(r.Tasks), r.WasHidden || tab == nil || !tab.Active
	if value.Background {
		p.Say("[The tab is or was in the background, where painting is late or skipped: do not trust LCP and INP. Other times may be longer than in front]")
	}
	sayNoTrace(p, r.NoTrace)
	if r.Overflowed || r.NoTrace == nil && r.Trace.Incomplete {
		p.Say("[Too much happened to keep it all, so some is missing; measure for a shorter time]")
	}
	p.SetValue(value)
}

// rating goes by the thresholds of Web Vitals.
func rating(value, good, poor float64) string {
	if value <= good {
		return "good"
	}
	return wording.Either(value <= poor, "needs improvement", "poor")
}

func reportVitals(ctx context.Context, p *call.PageCall, entries perf.Entries) (value figures) {
	name := func(e perf.Entry) string { return nameWithRef(ctx, p, p.Page.Main(), e.Element) }
	if paint := entries.Paint; paint == nil {
		p.Say("LCP: none; the page drew nothing, or loaded while hidden. Reload while measuring.")
	} else {
		value.LCP = new(math.Round(paint.Start))
		earlier := wording.When(entries.Since > 0, ", of the load before start")
		p.Show(fmt.Sprintf("LCP %.0f ms (%s%s): %s", *value.LCP, rating(paint.Start, 2500, 4000), earlier, name(*paint)))
	}
	score, shift := entries.CLS()
	value.CLS = math.Round(score*1e4) / 1e4
	if score == 0 {
		p.Say("CLS 0")
	} else {
		p.Show(fmt.Sprintf("CLS %.3f (%s): the largest shift moved %s", score, rating(score, 0.1, 0.25), name(shift)))
	}
	if slowest := entries.INP(); slowest == nil {
		p.Say("INP: no click or key took 16 ms or more.")
	} else {
		value.INP = &slowest.Duration
		p.Show(fmt.Sprintf("INP %.0f ms (%s): %s on %s, whose handlers took %.0f ms",
			slowest.Duration, rating(slowest.Duration, 200, 500), slowest.Name, name(*slowest), slowest.Value))
	}
	return value
}

func reportTasks(ctx context.Context, p *call.PageCall, r perf.Result) {
	if len(r.Tasks) == 0 {
		p.Say("No long tasks.")
		return
	}
	var total float64
	for _, task := range r.Tasks {
		total += task.Duration
	}
	p.Say("%s, %.0f ms in all%s:", wording.Count(len(r.Tasks), "long task"), total, wording.When(len(r.Tasks) > listedTasks, "; the longest"))
	for _, task := range perf.Longest(r.Tasks, listedTasks) {
		line := fmt.Sprintf("  %.0f ms", task.Duration)
		if r.NoTrace == nil {
			line += ": " + describeTask(ctx, p, r.Trace, task)
		}
		p.Show(p.Hide(mask.Data, line))
	}
}

func describeTask(ctx context.Context, p *call.PageCall, trace *perf.Trace, task perf.Entry) string {
	const listed, leastShare = 2, 0.1
	sources := p.Actor.Sources()
	costs, sampled := trace.Costs(task, func(positions ...sourcemap.Position) []sourcemap.Position {
		return sources.Resolve(ctx, p.Page.Main(), positions...)
	})
	if !sampled {
		return "not in the trace"
	}
	var parts []string
	var inScripts float64
	for i, cost := range costs {
		inScripts += cost.Duration
		if i == 0 || i < listed && cost.Duration >= leastShare*task.Duration {
			parts = append(parts, describeCost(p, cost))
		}
	}
	if inScripts < task.Duration/2 {
		return "mostly outside the page's scripts: layout, parsing, or a tool's own work"
	}
	return quote.Line(strings.Join(parts, ", "))
}

func describeCost(p *call.PageCall, cost perf.Cost) string {
	if cost.Line == 0 {
		return fmt.Sprintf("%.0f ms in %s", cost.Duration, shortAddress(p, cost.URL))
	}
	return fmt.Sprintf("%.0f ms in %s (%s:%d)", cost.Duration, cmp.Or(quote.Cut(cost.Function, 40), "(anonymous)"), shortAddress(p, cost.URL), cost.Line)
}

func reportRequests(p *call.PageCall, requests []perf.Entry) {
	if len(requests) == 0 {
		p.Say("No requests finished.")
		return
	}
	p.Say("%s%s:", wording.Count(len(requests), "request"), wording.When(len(requests) > listedRequests, "; the slowest"))
	for _, request := range perf.Longest(requests, listedRequests) {
		p.Show(fmt.Sprintf("  %.0f ms: %s", request.Duration, quote.Line(shortAddress(p, request.Name))))
	}
}

func shortAddress(p *call.PageCall, address string) string {
	return quote.Cut(p.Hide(mask.Data, sourcemap.Relative(address, p.Page.Loading().URL)), 90)
}
