package locator

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/text/spelling"
	"pi-browser/core/wire"
)

// Limits of a target. They also bound all recursion, since the stack under WebAssembly is small.
const (
	maxLength  = 8000 // characters
	maxParts   = 200  // calls and compound selectors
	maxNesting = 16   // locators in locators, selectors in selectors, groups in groups
)

// Parse reads a locator chain, or else a selector. Its errors point at the place.
func Parse(target string) (l *Locator, err error) {
	if length := utf8.RuneCountInString(target); length > maxLength {
		return nil, wire.Errorf(wire.TooLarge, "The target has %d characters, and the limit is %d.", length, maxLength)
	}
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case parseError:
			l, err = nil, thrown.describe(target)
		default:
			panic(thrown)
		}
	}()
	p := &parser{source: source{text: target}, used: &usage{}}
	if !p.atChain() {
		return &Locator{p.selector(nil)}, nil
	}
	steps := p.chain()
	p.accept(";")
	p.skipSpace()
	if !p.done() {
		p.expected("a dot and a method, or the end")
	}
	return &Locator{steps}, nil
}

// A parseError ends parsing. It is thrown as a panic that never leaves Parse.
type parseError struct {
	code    wire.Code
	offset  int // in the target
	message string
}

func (m parseError) describe(target string) error {
	const around = 40
	before, after := []rune(target[:m.offset]), []rune(target[m.offset:])
	column := len(before) + 1
	if len(before) > around {
		before = append([]rune("…"), before[len(before)-around:]...)
	}
	if len(after) > around {
		after = append(after[:around], '…')
	}
	excerpt := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			return ' '
		}
		return r
	}, string(before)+string(after))
	return wire.Errorf(m.code, "Bad target at column %d: %s\n  %s\n  %s^", column, m.message, excerpt, strings.Repeat(" ", len(before)))
}

// source is the target, or the value of a literal within it.
type source struct {
	text    string
	offsets []int // where each byte, and the end, lies in the target; nil for the target itself
}

func (s source) offset(at int) int {
	if s.offsets == nil {
		return at
	}
	return s.offsets[at]
}

type usage struct{ parts, nesting int }

type parser struct {
	source
	at   int
	used *usage
}

// inside returns a parser for the value of a literal.
func (p *parser) inside(literal source) *parser { return &parser{source: literal, used: p.used} }

func (p *parser) fail(at int, format string, args ...any) {
	panic(parseError{wire.InvalidArgument, p.offset(at), fmt.Sprintf(format, args...)})
}

func (p *parser) tooLarge(at int, format string, limit int) {
	panic(parseError{wire.TooLarge, p.offset(at), fmt.Sprintf(format, limit)})
}

func (p *parser) expected(what string) { p.fail(p.at, "expected %s.", what) }

// unknown fails on a word that is none of the known ones.
func (p *parser) unknown(at int, kind, word string, known []string) {
	if meant, ok := spelling.Closest(word, known); ok {
		p.fail(at, "unknown %s %q. Did you mean %s?", kind, word, meant)
	}
	p.fail(at, "unknown %s %q. Expected one of: %s.", kind, word, strings.Join(known, ", "))
}

func (p *parser) countPart() {
	p.used.parts++
	if p.used.parts > maxParts {
		p.tooLarge(p.at, "a target may have at most %d parts.", maxParts)
	}
}

// nest goes one level deeper, until the result is called.
func (p *parser) nest() (leave func()) {
	p.used.nesting++
	if p.used.nesting > maxNesting {
		p.tooLarge(p.at, "a target may be nested at most %d deep.", maxNesting)
	}
	return func() { p.used.nesting-- }
}

func (p *parser) rest() string { return p.text[p.at:] }

func (p *parser) done() bool { return p.at == len(p.text) }

// next consumes a character. At the end it returns utf8.RuneError.
func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest())
	p.at += size
	return r
}

// sees reports whether the next character is one of chars.
func (p *parser) sees(chars string) bool {
	return !p.done() && strings.IndexByte(chars, p.text[p.at]) >= 0
}

// peek is sees after any white space, which it consumes.
func (p *parser) peek(chars string) bool {
	p.skipSpace()
	return p.sees(chars)
}

func (p *parser) takeWhile(belongs func(rune) bool) string {
	start := p.at
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.rest(), belongs))
	return p.text[start:p.at]
}

func (p *parser) skipSpace() { p.takeWhile(isSpace) }

// take consumes token if it comes next.
func (p *parser) take(token string) bool {
	found := strings.HasPrefix(p.rest(), token)
	if found {
		p.at += len(token)
	}
	return found
}

// accept is take after any white space.
func (p *parser) accept(token string) bool {
	p.skipSpace()
	return p.take(token)
}

func (p *parser) require(token string) {
	if !p.accept(token) {
		p.expected(`"` + token + `"`)
	}
}

// identifier consumes a JavaScript name, which may be empty, and returns where it starts.
func (p *parser) identifier() (name string, at int) {
	p.skipSpace()
	at = p.at
	return p.takeWhile(func(r rune) bool { return isAlphanumeric(r) || r == '_' || r == '$' }), at
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isAlphanumeric(r rune) bool { return isDigit(r) || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// isSpace is JavaScript's idea of white space.
func isSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }
