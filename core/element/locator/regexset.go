package locator

import (
	"regexp/syntax"
	"strings"
	"unicode"
)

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
	switch at := t.at; {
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
