package routine

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// parameters turns the values of inputs into their names, wherever they occur in what a session did.
type parameters struct {
	inputs []steplog.Input
	used   map[string]bool
	// entered holds the texts that were entered in a page. A short one is too likely to occur elsewhere by chance.
	entered map[string]bool
}

// declare adds an input that the agent has named.
func (p *parameters) declare(input steplog.Input) error {
	if err := CheckName(input.Name); err != nil {
		return err
	}
	if strings.TrimSpace(input.Value) == "" {
		return wire.Errorf(wire.InvalidArgument, "The input %s is empty. Give the value that was typed, picked or used to find a row.", input.Name)
	}
	if twin := p.withValue(input.Value); twin != nil {
		return wire.Errorf(wire.InvalidArgument, "The inputs %s and %s have the same value, so it is not known which stands where. "+
			"Do the errand with two different values.", twin.Name, input.Name)
	}
	p.inputs = append(p.inputs, input)
	return nil
}

func (p *parameters) withValue(value string) *steplog.Input {
	if i := slices.IndexFunc(p.inputs, func(input steplog.Input) bool { return input.Value == value }); i >= 0 {
		return &p.inputs[i]
	}
	return nil
}

// require makes a value an input of a kind that is never written. Unless the agent has named it, it gets a name like the given one.
func (p *parameters) require(kind, name, value string) {
	if input := p.withValue(value); input != nil {
		input.Kind = kind
		return
	}
	free := name
	for n := 2; slices.ContainsFunc(p.inputs, func(input steplog.Input) bool { return input.Name == free }); n++ {
		free = fmt.Sprint(name, n)
	}
	p.inputs = append(p.inputs, steplog.Input{Name: free, Kind: kind, Value: value})
}

// A finder returns where an input's value occurs in a text, or -1.
type finder func(text string, input steplog.Input) (from, to int)

// apply returns a template with the inputs in place of their values, the longest first.
func (p *parameters) apply(template string, find finder) string {
	byLength := slices.Clone(p.inputs)
	slices.SortStableFunc(byLength, func(a, b steplog.Input) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	for _, input := range byLength {
		template = replaceIn(template, slot(input.Name), func(text string) (from, to int) { return find(text, input) })
	}
	return template
}

// replaceIn puts a slot wherever find finds something in a template's own text.
func replaceIn(template, replacement string, find func(text string) (from, to int)) string {
	var out strings.Builder
	for _, part := range Split(template) {
		if part.Name != "" {
			out.WriteString(slot(part.Name))
		}
		rest := part.Text
		for from, to := find(rest); from >= 0 && to > from; from, to = find(rest) {
			out.WriteString(escape(rest[:from]) + replacement)
			rest = rest[to:]
		}
		out.WriteString(escape(rest))
	}
	return out.String()
}

// inText finds a value that is all of a text, or stands in it as words of their own.
func (p *parameters) inText(text string, input steplog.Input) (from, to int) {
	const shortestSecret, shortestEntered = 6, 3
	length := utf8.RuneCountInString(input.Value)
	switch {
	case text == input.Value:
		return 0, len(text)
	case input.Kind == SecretInput && length >= shortestSecret:
		from = strings.Index(text, input.Value)
		return from, from + len(input.Value)
	case input.Kind != "", length < shortestEntered && p.entered[input.Value]:
		return -1, -1
	}
	return findWords(text, input.Value)
}

func findWords(text, words string) (from, to int) {
	for done := 0; words != ""; done = from + 1 {
		if from = strings.Index(text[done:], words); from < 0 {
			break
		}
		from, to = done+from, done+from+len(words)
		if !joins(text[:from], words) && !joins(words, text[to:]) {
			return from, to
		}
	}
	return -1, -1
}

// joins reports whether a word or a number runs on from the end of one text into the next. Chinese, Japanese and Thai have no spaces to tell by.
func joins(before, after string) bool {
	inWord := func(r rune) bool {
		return unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return inWord(last) && inWord(first)
}

// inLiteral finds a value in the source of a locator's string.
func (p *parameters) inLiteral(source string, input steplog.Input) (from, to int) {
	input.Value = strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(strings.Join(strings.Fields(input.Value), " "))
	return p.inText(source, input)
}

// inAddress finds a value that begins an address, or is a whole part of its path or query.
func (p *parameters) inAddress(address string, input steplog.Input) (from, to int) {
	isDelimited := func(at int) bool { return at == len(address) || strings.ContainsRune("/?&#", rune(address[at])) }
	value := input.Value
	if strings.Contains(value, "://") && strings.HasPrefix(address, value) && (strings.HasSuffix(value, "/") || isDelimited(len(value))) {
		return 0, len(value)
	}
	if input.Kind == FileInput || len(value) < 3 && p.entered[value] {
		return -1, -1
	}
	query := url.QueryEscape(value)
	for _, spelling := range []string{query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(value), value} {
		for _, before := range []string{"=", "/"} {
			for done := 0; strings.Contains(address[done:], before+spelling); done = from {
				from = done + strings.Index(address[done:], before+spelling) + 1
				if isDelimited(from+len(spelling)) && !strings.HasSuffix(address[:from], "//") {
					return from, from + len(spelling)
				}
			}
		}
	}
	return -1, -1
}

// inScript finds a value that is a whole string of a script.
func (*parameters) inScript(script string, input steplog.Input) (from, to int) {
	for _, mark := range []string{`'`, `"`, "`"} {
		if from = strings.Index(script, mark+input.Value+mark); from >= 0 {
			return from, from + len(input.Value) + 2
		}
	}
	return -1, -1
}

// inTarget returns a locator with the inputs in its texts.
func (p *parameters) inTarget(template string) string {
	var target strings.Builder
	for _, piece := range Pieces(template) {
		margin := map[Holds][2]int{Text: {1, 1}, OwnText: {len(`'text="`), len(`"'`)}}[piece.Holds]
		start, text, end := piece.Source[:margin[0]], piece.Source[margin[0]:len(piece.Source)-margin[1]], piece.Source[len(piece.Source)-margin[1]:]
		if piece.Holds != Syntax {
			text = p.apply(text, p.inLiteral)
		}
		target.WriteString(start + text + end)
	}
	return target.String()
}

// leftIn returns an input whose value is still in a template's own text, or nil.
func (p *parameters) leftIn(template string) *steplog.Input {
	for _, part := range Split(template) {
		for i, input := range p.inputs {
			if from, _ := p.inText(part.Text, input); from >= 0 && len(input.Value) >= 3 {
				return &p.inputs[i]
			}
		}
	}
	return nil
}

// namesIn lists the inputs that a template holds.
func namesIn(template string) (names []string) {
	for _, part := range Split(template) {
		if part.Name != "" && part.Name != AnyText && part.Name != AnyNumber && !slices.Contains(names, part.Name) {
			names = append(names, part.Name)
		}
	}
	return names
}

// declarations returns the inputs as a file has them. It fails if one that the agent has named occurs nowhere.
func (p *parameters) declarations(named Values) (inputs []Input, err error) {
	for _, input := range p.inputs {
		_, isNamed := named[input.Name]
		switch {
		case !p.used[input.Name] && isNamed:
			return nil, wire.Errorf(wire.InvalidArgument, "No step typed, picked or looked for the value of the input %s, so nothing was saved. "+
				"Give it exactly as it was entered, or as the page shows it.", quote.String(input.Name, 60))
		case !p.used[input.Name]:
		case input.Kind == "":
			inputs = append(inputs, Input{Name: input.Name, Example: quote.Cut(input.Value, 200)})
		default:
			inputs = append(inputs, Input{Name: input.Name, Kind: input.Kind})
		}
	}
	return inputs, nil
}
