package steplog

import (
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/policy"
	"pi-browser/core/routine/durable"
	"pi-browser/core/wire"
)

// Target is an element that a call has worked on.
type Target struct {
	durable.Description
	Label string // see Label
	Text  string // its own, if it has any
	// Secret names what it takes, if that must not be written down: password or card.
	Secret string
}

// Describe returns the target for an element of a read of its whole frame.
func Describe(n *dom.Node, purpose durable.Purpose) Target {
	t := Named(n)
	t.Description = durable.Describe(n, purpose)
	return t
}

// DescribeLater works out the locators for an element of the log's read once idle is closed. That searches the whole read several times.
func (l *Log) DescribeLater(n *dom.Node, purpose durable.Purpose, idle <-chan struct{}) <-chan durable.Description {
	description := make(chan durable.Description, 1)
	go func() {
		defer close(description)
		<-idle
		l.mu.Lock()
		defer l.mu.Unlock()
		// A target without locators is refused when the routine is saved.
		_ = wire.Recover(func() error { description <- durable.Describe(n, purpose); return nil })()
	}()
	return description
}

// Named returns a target with its text, and without locators.
func Named(n *dom.Node) Target {
	t := Recipient(n)
	if len(n.Subtree()) < 20 {
		t.Text = strings.Clone(n.SeenText())
	}
	return t
}

// Recipient returns a target without locators, for the element that has the focus. That may be nil.
func Recipient(n *dom.Node) Target {
	t := Target{Label: Label(n)}
	if n == nil {
		return t
	}
	if n.Tag == "label" && n.Control() != nil {
		n = n.Control()
	}
	// A select that the page draws often poses as a new password, to keep autofill away.
	if role := aria.Role(n); (n.Tag == "input" || n.Tag == "textarea") && role != "checkbox" && role != "radio" && role != "combobox" {
		t.Secret = SecretOf(policy.FieldOf(n.Attr, aria.Name(n), n.Is(dom.Secret)))
	}
	// A call may name the wrapper of a field.
	if slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool { return inner.Is(dom.Secret) }) {
		t.Secret = "password"
	}
	return t
}

// SecretOf returns Target.Secret for a field.
func SecretOf(field policy.Field) string {
	switch categories := field.Categories(); {
	case slices.Contains(categories, policy.PaymentInput):
		return "card"
	case categories != nil:
		return "password"
	}
	return ""
}

// latestTexts must be called with the lock held.
func (l *Log) latestTexts() []Text {
	if l.texts == nil && l.latest != nil {
		l.texts = Texts(l.latest)
	}
	return l.texts
}

// compare notes how the latest read differs from the page before the last entry, if that is news. The lock must be held.
func (l *Log) compare() {
	if !l.unseen {
		return
	}
	l.unseen = false
	last, recent := &l.Entries[len(l.Entries)-1], l.Entries[max(0, len(l.Entries)-recentEntries):]
	if l.before == nil && last.Outcome.To.Document == last.From.Document {
		return // what it showed before is not known
	}
	came := missingFrom(l.before, l.latestTexts())
	news, recounted := withoutRecounts(came, l.before, recent)
	last.Outcome.Came, last.Outcome.Few = sample(news, recent), len(came) <= max(fewTexts, len(l.latestTexts())/4)
	last.Outcome.Recounted = recounted
	last.Outcome.Changed = !slices.Equal(l.before, l.latestTexts())
	last.Outcome.Went = foundBy(missingFrom(l.latestTexts(), l.before), recent)
	last.Outcome.Taken = takenFromLabels(l.before, l.latestTexts())
	last.Outcome.Edit = editIn(l.latest, recent)
}

const (
	recentEntries = 12 // whose texts an outcome may repeat
	fewTexts      = 6
	ofEachKind    = 4
)

// missingFrom returns the texts that others lack.
func missingFrom(others, texts []Text) (missing []Text) {
	known := make(map[string]bool, len(others))
	for _, t := range others {
		known[t.Value] = true
	}
	for _, t := range texts {
		if !known[t.Value] {
			known[t.Value], missing = true, append(missing, t)
		}
	}
	return missing
}

// takenFromLabels returns the first texts that were only captions, and are none now: as a name that was ticked in a dialog joins a list.
func takenFromLabels(before, now []Text) (taken []string) {
	captions := map[string]bool{}
	for _, t := range before {
		if t.Kind == Caption {
			captions[t.Value] = true
		}
	}
	for _, t := range now {
		if t.Kind == Caption {
			delete(captions, t.Value)
		}
	}
	if len(captions) == 0 {
		return nil
	}
	for _, t := range before {
		if t.Kind != Caption {
			delete(captions, t.Value)
		}
	}
	for _, t := range now {
		if captions[t.Value] && len(taken) < ofEachKind {
			taken = append(taken, strings.Clone(t.Value))
		}
	}
	return taken
}

// withoutRecounts leaves out the texts that differ from an earlier one only in their numbers, unless they were entered.
// It reports whether any was a count, as against a time.
func withoutRecounts(came, before []Text, recent []Entry) (news []Text, recounted bool) {
	if !slices.ContainsFunc(came, hasNumber) {
		return came, false
	}
	shape := func(t Text) string { return someNumber.ReplaceAllString(t.Value, "#") }
	known, said := map[string]bool{}, enteredBy(recent)
	for _, t := range before {
		if hasNumber(t) {
			known[shape(t)] = true
		}
	}
	for _, t := range came {
		if !hasNumber(t) || !known[shape(t)] || repeatsAny(t, said) {
			news = append(news, t)
		} else if !clock.MatchString(t.Value) {
			recounted = true
		}
	}
	return news, recounted
}

func enteredBy(entries []Entry) (said []string) {
	for _, e := range entries {
		said = append(said, e.Entered()...)
	}
	return said
}

func repeatsAny(t Text, said []string) bool {
	return slices.ContainsFunc(said, func(text string) bool { return strings.Contains(t.Value, text) })
}

var (
	someNumber = regexp.MustCompile(`\d+`)
	clock      = regexp.MustCompile(`\d:\d\d|\d ?(m?s|sec\w*|min\w*)\b|\bago\b|前$`)
)

func hasNumber(t Text) bool { return strings.ContainsAny(t.Value, "0123456789") }

// sample keeps the first texts of each kind, and the first that repeat something of a recent call.
func sample(texts []Text, recent []Entry) (kept []Text) {
	const repeating Kind = -1
	said, count := enteredBy(recent), map[Kind]int{}
	for _, t := range texts {
		kind := t.Kind
		if repeatsAny(t, said) {
			kind = repeating
		}
		count[kind]++
		if count[kind] <= ofEachKind {
			kept = append(kept, Text{strings.Clone(t.Value), t.Kind})
		}
	}
	return kept
}

// Entered returns the first line of each text of some length that the call has entered.
func (e Entry) Entered() (lines []string) {
	type field struct {
		Text string `json:"text"`
	}
	var args struct {
		field
		Fields []field `json:"fields"`
	}
	if e.Reads || wire.ParseJSON(e.Args, &args) != nil {
		return nil
	}
	for _, f := range append(args.Fields, args.field) {
		if line, _, _ := strings.Cut(strings.TrimSpace(f.Text), "\n"); len(line) > 2 && line != "true" && line != "false" {
			lines = append(lines, line)
		}
	}
	return lines
}

// foundBy keeps the texts that a recent call has found its element by.
func foundBy(texts []Text, recent []Entry) (kept []string) {
	for _, e := range slices.Backward(recent) {
		for _, target := range e.Targets {
			for _, text := range append(slices.Clip(target.Record), target.Text) {
				if !slices.Contains(kept, text) && slices.ContainsFunc(texts, func(t Text) bool { return t.Value == text }) {
					kept = append(kept, text)
				}
			}
		}
	}
	return kept
}
