package routine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/element/locator"
	"pi-browser/core/routine/durable"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/wording"
)

// expect says what a step must lead to, from what it led to once. It goes only by what would be the same with other inputs, on another day.
func (c *composer) expect(e steplog.Entry, action string) Expect {
	o := e.Outcome
	expect := Expect{Dialog: c.pattern(o.Dialog), Download: o.Download && !e.Reads, Closes: o.Closed}
	if e.Reads || o.Closed || o.Dialog != "" || e.Tool == "close_tab" {
		return expect
	}
	goes := slices.Contains([]string{"new_tab", "navigate", "back", "forward", "reload"}, e.Tool)
	expect.Loads = !goes && o.To.Document != e.From.Document && e.From.Document != ""
	if goes || expect.Loads || Location(o.To.URL) != Location(e.From.URL) {
		expect.URL = c.addressPattern(o.To.URL)
	}
	// A field is read back by its own step, and what shows while it is being filled depends on its text.
	tool, text := cmp.Or(wording.When(e.Tool == "locator", action), e.Tool), textArgument(e, "text")+textArgument(e, "key")
	submits := strings.HasSuffix(text, "Enter") || tool == "type" && strings.HasSuffix(text, "\n")
	if goes || !submits && slices.Contains([]string{"fill", "type", "press_key", "press", "selectOption", "scroll", "hover", "focus"}, tool) {
		return expect
	}
	if tool == "dragTo" { // what it moves stays the same, and only its place tells
		expect.Changes = o.Changed && !expect.Loads
		return expect
	}
	expect.Shows = c.news(o)
	if expect.Shows != nil {
		return expect
	}
	// Such a text shows before the step too, so the page must also change.
	for _, text := range o.Taken {
		if pattern := c.pattern(text); namesIn(pattern) != nil {
			expect.Shows, expect.Changes = []string{pattern}, !expect.Loads
			return expect
		}
	}
	expect.Elements, expect.Changes = c.edited(o.Edit), o.Recounted && !expect.Loads
	for _, text := range o.Went {
		if pattern := c.pattern(text); isTelling(pattern) && !strings.Contains(pattern, slot(AnyText)) && !strings.Contains(pattern, slot(AnyNumber)) {
			expect.Gone = []string{pattern}
			break
		}
	}
	return expect
}

// edited expects that the row does not stand there without its new text. With another text, it may rightly leave the list.
func (c *composer) edited(edit *steplog.Edit) []Elements {
	if edit == nil || c.holdsSecret(edit.Text) {
		return nil
	}
	text, ok := locator.Literal(edit.Text, longestEdit)
	row := slices.MaxFunc(edit.Rows, func(a, b durable.Row) int {
		return c.score(c.narrowed(a.Locator, nil)) - c.score(c.narrowed(b.Locator, nil))
	})
	if !ok || c.holdsSecret(row.Locator) {
		return nil
	}
	return []Elements{{Target: c.narrowed(row.Locator+".filter({ hasNotText: "+text+" })", row.Narrowings)}}
}

const longestEdit = 60 // in bytes; a list cuts a longer text short

var (
	// What a page says while it works, and times, are gone or different a moment later.
	passing = regexp.MustCompile(`(?i)(…|\.\.\.|中|前)$|^\w+ing\W*$|\bago\b|\b(now|today|yesterday)\W*$|\d\D+\d`)
	number  = regexp.MustCompile(`[1-9]\d*([.,:/-]\d+)*|0[.,]?0*[1-9][\d.,:/-]*`)
)

// news picks the new texts that tell best that a step has worked: an alert, and what was entered; or else the first of a kind that lasts.
func (c *composer) news(o steplog.Outcome) (patterns []string) {
	add := func(fits func(t steplog.Text, pattern string) bool) {
		for _, t := range o.Came {
			if pattern := c.pattern(t.Value); isTelling(pattern) && !c.variesWithInput(pattern) && fits(t, pattern) {
				patterns = slices.Compact(append(patterns, pattern))
				return
			}
		}
	}
	lasts := func(t steplog.Text) bool { return !passing.MatchString(t.Value) }
	add(func(t steplog.Text, _ string) bool { return t.Kind == steplog.Alert && lasts(t) })
	slices.SortStableFunc(o.Came, func(a, b steplog.Text) int { return cmp.Compare(c.extra(a.Value), c.extra(b.Value)) })
	add(func(t steplog.Text, pattern string) bool {
		return c.extra(t.Value) == 0 || lasts(t) && (c.extra(t.Value) < notEntered || namesIn(pattern) != nil)
	})
	kinds := []steplog.Kind{steplog.Heading, steplog.Caption}
	if o.Few {
		kinds = []steplog.Kind{steplog.Heading, steplog.Plain, steplog.Caption}
	}
	if c.picked && (!o.Few || o.Went == nil) { // unless its row has gone, the page may now show that record
		kinds = []steplog.Kind{steplog.Caption}
	}
	for _, kind := range kinds {
		if patterns == nil {
			add(func(t steplog.Text, _ string) bool { return t.Kind == kind && lasts(t) })
		}
	}
	return patterns
}

const notEntered = 1 << 20

// extra returns how much longer a text is than the entered text that it repeats, or notEntered.
func (c *composer) extra(text string) int {
	extra := notEntered
	for _, typed := range c.typed {
		if hasWords(text, typed) {
			extra = min(extra, len(text)-len(typed))
		}
	}
	return extra
}

// pattern returns a page's text with inputs in place of their values, and wildcards for numbers and for what changes along with an input.
func (c *composer) pattern(text string) string {
	if c.holdsSecret(text) {
		return ""
	}
	pattern := c.apply(escape(text), c.inText)
	varying := c.linked
	if namesIn(pattern) != nil { // it speaks of the record, and the input alone makes it telling
		varying = slices.Concat(c.linked, c.fields)
	}
	for _, linked := range varying {
		pattern = replaceIn(pattern, slot(AnyText), func(text string) (from, to int) { return findWords(text, linked) })
	}
	// The numbers in a text that each run enters are the same each time.
	if slices.Contains(c.typed, text) {
		return pattern
	}
	return replaceIn(pattern, slot(AnyNumber), func(text string) (from, to int) {
		if at := number.FindStringIndex(text); at != nil {
			return at[0], at[1]
		}
		return -1, -1
	})
}

// withInputs puts further inputs into what a routine expected already.
func (c *composer) withInputs(expect Expect) Expect {
	for _, patterns := range [][]string{expect.Shows, expect.Gone} {
		for i, pattern := range patterns {
			patterns[i] = c.apply(pattern, c.inText)
		}
	}
	for i, e := range expect.Elements {
		expect.Elements[i].Target = c.inTarget(e.Target)
	}
	expect.URL, expect.Dialog = c.apply(expect.URL, c.inAddress), c.apply(expect.Dialog, c.inText)
	return expect
}

// isTelling reports whether a pattern says enough to be worth looking for.
func isTelling(pattern string) bool {
	const longest = 160
	letters := 0
	for _, part := range Split(pattern) {
		letters += len(Letters(part.Text))
	}
	return utf8.RuneCountInString(pattern) <= longest && (letters >= 3 || namesIn(pattern) != nil)
}

// variesWithInput reports whether a pattern still holds an input's value in another spelling, as a slug does, or holds a secret's.
func (c *composer) variesWithInput(pattern string) bool {
	return slices.ContainsFunc(Split(pattern), func(part Part) bool {
		return slices.ContainsFunc(c.inputs, func(input steplog.Input) bool {
			value := Letters(input.Value)
			return part.Name == input.Name && input.Kind != "" || len(value) >= 3 && strings.Contains(Letters(part.Text), value) ||
				input.Kind == FileInput && len(Letters(part.Text)) >= 3 && namesFile(part.Text, input.Value)
		})
	})
}

func namesFile(text, path string) bool {
	return strings.Contains(text, path[strings.LastIndexAny(path, `/\`)+1:])
}

// addressPattern keeps of an address what says which kind of page it is. A part of its path that names a record can be any.
func (c *composer) addressPattern(address string) string {
	scheme, rest, isWeb := strings.Cut(Location(address), "://")
	if !isWeb || !strings.HasPrefix(scheme, "http") {
		return ""
	}
	host, path, _ := strings.Cut(rest, "/")
	pattern := escape(scheme + "://" + host)
	for _, input := range c.inputs {
		if start := strings.TrimSuffix(input.Value, "/"); strings.Contains(start, "://") && strings.HasPrefix(scheme+"://"+rest+"/", start+"/") {
			pattern, path = slot(input.Name), strings.TrimPrefix((scheme + "://" + rest)[len(start):], "/")
		} else if strings.HasPrefix(input.Value, scheme+"://"+host) && c.used[input.Name] {
			return "" // the input is a whole address, and may be of another site next time
		}
	}
	for segment := range strings.SplitSeq(path, "/") {
		pattern += "/" + c.segmentPattern(segment)
	}
	return pattern
}

func (c *composer) segmentPattern(segment string) string {
	letters := Letters(segment)
	resembles := func(text string) bool {
		other := Letters(text)
		return min(len(letters), len(other)) >= 3 && (strings.Contains(letters, other) || strings.HasPrefix(other, letters) && 2*len(letters) >= len(other))
	}
	input := c.withValue(segment)
	switch {
	case input != nil && input.Kind == "" && (len(segment) >= 3 || !c.entered[segment]):
		return slot(input.Name)
	case segment != "" && strings.Trim(segment, "0123456789") == "" && strings.Trim(segment, "0") != "":
		return slot(AnyNumber)
	case strings.ContainsAny(segment, "0123456789"), len(segment) > 40, c.holdsSecret(segment), slices.ContainsFunc(c.linked, resembles),
		slices.ContainsFunc(c.inputs, func(input steplog.Input) bool { return !strings.Contains(input.Value, "://") && resembles(input.Value) }):
		return slot(AnyText)
	}
	return escape(segment)
}
