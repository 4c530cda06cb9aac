package locator

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
)

// Go compiles and runs an expression recursively, in time that grows with its size.
const (
	maxRegexLength = 1000 // bytes
	maxRegexSize   = 2000 // instructions
	maxRepeat      = 255
)

const (
	regexFlags = "dgimsuvy"

	spaceRanges    = `\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	nonSpaceRanges = `\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	allRanges = `\x00-\x{10ffff}`

	regexAdvice = "Use .filter({ hasNotText: … }) to exclude text, and several .filter({ hasText: … }) to require it."
)

// regexLiteral reads /expression/flags.
func (p *parser) regexLiteral() *pattern { return p.regex(p.regexParts()) }

func (p *parser) regexParts() (expression, flags source) {
	start := p.at
	p.next()
	for inClass := false; inClass || !p.sees("/"); {
		if p.done() {
			p.fail(start, "this regular expression has no closing /.")
		}
		switch p.next() {
		case '\\':
			p.next()
		case '[':
			inClass = true
		case ']':
			inClass = false
		}
	}
	expression = p.since(start + 1)
	p.next()
	flagsAt := p.at
	p.takeWhile(isAlphanumeric)
	return expression, p.since(flagsAt)
}

// since returns what has been consumed from start on.
func (p *parser) since(start int) source {
	s := source{text: p.text[start:p.at]}
	for at := start; at <= p.at; at++ {
		s.offsets = append(s.offsets, p.offset(at))
	}
	return s
}

func (p *parser) regex(expression, flags source) *pattern {
	t := translator{parser: p.inside(expression), flags: flags.text}
	if len(expression.text) > maxRegexLength {
		t.tooLarge(0, "a regular expression may have at most %d bytes.", maxRegexLength)
	}
	mode := "(?"
	for at, flag := range flags.text {
		if !strings.ContainsRune(regexFlags, flag) {
			p.inside(flags).fail(at, "expected one of the flags %s.", regexFlags)
		}
		if flag == 'i' || flag == 'm' {
			mode += string(flag)
		}
	}
	if t.has("u") && t.has("v") {
		p.inside(flags).fail(0, "the flags u and v do not go together.")
	}
	if t.has("y") {
		t.assert(`\A`)
	}
	t.emit(mode + ":")
	t.alternatives()
	if !t.done() {
		t.fail(t.at, `this ) closes no group. Write \) for the character.`)
	}
	t.emit(")")
	return &pattern{text: expression.text, regex: t.compile(t.exact.String()), loose: t.compile(t.loose.String())}
}

type translator struct {
	*parser
	flags        string
	exact, loose strings.Builder // see pattern
}

func (t *translator) has(flag string) bool { return strings.Contains(t.flags, flag) }

func (t *translator) emit(code string) {
	t.exact.WriteString(code)
	t.loose.WriteString(code)
}

func (t *translator) assert(code string) {
	t.exact.WriteString(code)
	t.loose.WriteString("(?:)")
}

func (t *translator) parse(code string) *syntax.Regexp {
	parsed, err := syntax.Parse(code, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		t.fail(0, "this regular expression is not valid: %s.", bad.Code)
	}
	return parsed
}

func (t *translator) compile(code string) *regexp.Regexp {
	program, _ := syntax.Compile(t.parse(code).Simplify()) // it has no failure of its own
	if len(program.Inst) > maxRegexSize {
		t.tooLarge(0, "a regular expression may have at most %d parts once its repeats are written out.", maxRegexSize)
	}
	return regexp.MustCompile(code)
}

// alternatives translates up to the end of the group or of the expression.
func (t *translator) alternatives() {
	for !t.done() && !t.sees(")") {
		at := t.at
		switch r := t.next(); r {
		case '(':
			t.group(at)
		case '[':
			if t.has("v") {
				t.emit(classOf(t.classSet(at)))
			} else {
				t.class(at)
			}
		case '{':
			t.repeat(at)
		case '\\':
			t.escape()
		case '^', '$':
			t.assert(string(r))
		case '|', '*', '+', '?':
			t.emit(string(r))
		case '.':
			if t.has("s") {
				t.emit("[" + allRanges + "]")
			} else {
				t.emit(`[^\n\r\x{2028}\x{2029}]`)
			}
		default:
			t.emit(character(r))
		}
	}
}

func character(r rune) string { return fmt.Sprintf(`\x{%x}`, r) }

func (t *translator) group(at int) {
	defer t.nest()()
	switch {
	case t.take("?=") || t.take("?!") || t.take("?<=") || t.take("?<!"):
		t.fail(at, "lookahead and lookbehind are not supported. %s", regexAdvice)
	case t.take("?<"):
		t.identifier()
		t.require(">")
	case !t.take("?:") && t.sees("?"):
		t.fail(at, "expected (…), (?:…) or (?<name>…). Flags go at the end, as in /save/i.")
	}
	t.emit("(?:")
	t.alternatives()
	if !t.take(")") {
		t.fail(at, `this group has no closing ). Write \( for the character.`)
	}
	t.emit(")")
}

// repeat translates {n}, {n,} or {n,m}. Any other brace is a character.
func (t *translator) repeat(at int) {
	counts := []string{t.takeWhile(isDigit)}
	if t.take(",") {
		counts = append(counts, t.takeWhile(isDigit))
	}
	if counts[0] == "" || !t.take("}") {
		t.at = at + 1
		t.emit(character('{'))
		return
	}
	for i, digits := range counts {
		count, _ := strconv.Atoi(digits) // the largest number if there are too many digits
		if count > maxRepeat {
			t.tooLarge(at, "a repeat may count to at most %d.", maxRepeat)
		}
		if digits != "" {
			counts[i] = strconv.Itoa(count) // Go takes a leading zero for text
		}
	}
	t.emit("{" + strings.Join(counts, ",") + "}")
}

func (t *translator) escape() {
	switch {
	case t.sees("bB"):
		t.assert(`\` + string(t.next()))
	case t.sees("123456789") || strings.HasPrefix(t.rest(), "k<"):
		t.fail(t.at-1, "backreferences are not supported. %s", regexAdvice)
	default:
		ranges, _ := t.escapedRanges()
		t.emit("[" + ranges + "]")
	}
}

// escapedRanges translates what follows a backslash into the inside of a class.
func (t *translator) escapedRanges() (ranges string, single bool) {
	switch {
	case t.done():
		t.expected("a character after the backslash")
	case t.sees("dDwW"):
		return `\` + string(t.next()), false
	case t.take("s"):
		return spaceRanges, false
	case t.take("S"):
		return nonSpaceRanges, false
	case (t.has("u") || t.has("v")) && t.sees("pP"):
		kind := t.next()
		t.require("{")
		property, _ := t.identifier()
		if t.take("=") {
			property, _ = t.identifier()
		}
		t.require("}")
		return fmt.Sprintf(`\%c{%s}`, kind, property), false
	case t.take("c"):
		return character(t.next() % 32), true
	}
	return character(t.escaped()), true
}

func (t *translator) class(at int) {
	opening, opposite := "[", "[^"
	if t.take("^") {
		opening, opposite = opposite, opening
	}
	if t.take("]") { // Go has no empty class
		t.emit(opposite + allRanges + "]")
		return
	}
	t.emit(opening)
	for !t.take("]") {
		from, single := t.classMember(at)
		t.emit(from)
		if !strings.HasPrefix(t.rest(), "-]") && t.take("-") {
			if to, singleToo := t.classMember(at); single && singleToo {
				t.emit("-" + to)
			} else {
				t.emit(character('-') + to)
			}
		}
	}
	t.emit("]")
}

func (t *translator) classMember(classAt int) (ranges string, single bool) {
	if t.done() {
		t.fail(classAt, "this [ has no closing ].")
	}
	if t.take(`\`) {
		return t.escapedRanges()
	}
	return character(t.next()), true
}

// classOf returns the class with these ranges inside, which may be none. They have both cases already, and Go is slow to find those of a wide range.
func classOf(ranges string) string {
	if ranges == "" {
		return "(?-i:[^" + allRanges + "])"
	}
	return "(?-i:[" + ranges + "])"
}

// classSet reads a class after its [, and returns its ranges.
func (t *translator) classSet(at int) string {
	defer t.nest()()
	negated := t.take("^")
	ranges := ""
	for !t.take("]") {
		switch {
		case t.take("--"):
			ranges = t.complement(t.complement(ranges) + t.setOperand(at))
		case t.take("&&"):
			ranges = t.complement(t.complement(ranges) + t.complement(t.setOperand(at)))
		default:
			ranges += t.setOperand(at)
		}
	}
	if negated {
		return t.complement(ranges)
	}
	return ranges
}

func (t *translator) setOperand(classAt int) string {
	at := t.at
	switch {
	case t.take("["):
		return t.classSet(at)
	case t.take(`\q{`):
		t.fail(at, `\q{…} is not supported. Write the strings as (?:a|b).`)
	case t.sees("]-"):
		t.expected(`a character or a class. Write \- for a hyphen`)
	}
	from, single := t.classMember(classAt)
	if !single || strings.HasPrefix(t.rest(), "--") || !t.take("-") {
		return t.withCases(from)
	}
	at, atEnd := t.at, t.sees("]")
	to, single := t.classMember(classAt)
	if !single || atEnd {
		t.fail(at, `expected the last character of the range. Write \- for a hyphen.`)
	}
	return t.withCases(from + "-" + to)
}

// withCases adds the other case of each letter, if the flag i is set.
func (t *translator) withCases(ranges string) string {
	if !t.has("i") {
		return ranges
	}
	return t.rangesOf("(?i)[" + ranges + "]")
}

func (t *translator) complement(ranges string) string {
	if ranges == "" {
		return allRanges
	}
	return t.rangesOf("[^" + ranges + "]")
}

func (t *translator) rangesOf(class string) string {
	program, _ := syntax.Compile(t.parse(class)) // it has no failure of its own
	// The program is one instruction, which holds pairs of bounds or else a single character.
	bounds := program.Inst[program.Start].Rune
	if len(bounds) == 1 {
		bounds = []rune{bounds[0], bounds[0]}
		if syntax.Flags(program.Inst[program.Start].Arg)&syntax.FoldCase != 0 {
			for other := unicode.SimpleFold(bounds[0]); other != bounds[0]; other = unicode.SimpleFold(other) {
				bounds = append(bounds, other, other)
			}
		}
	}
	var ranges strings.Builder
	for i := 0; i < len(bounds); i += 2 {
		ranges.WriteString(character(bounds[i]) + "-" + character(bounds[i+1]))
	}
	return ranges.String()
}
