package locator

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const quotes = "'\"`"

var controlEscapes = map[rune]rune{'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v', '0': 0}

// quoted reads a JavaScript string.
func (p *parser) quoted() source { return p.quotedWith(p.escaped) }

// quotedWith reads a string, and leaves what follows a backslash to escaped.
func (p *parser) quotedWith(escaped func() rune) source {
	if !p.peek(quotes) {
		p.expected("a string in quotes")
	}
	start := p.at
	quote := p.next()
	var text []byte
	var offsets []int
	for !p.done() {
		at := p.at
		r := p.next()
		switch {
		case r == quote:
			return source{string(text), append(offsets, p.offset(at))}
		case quote == '`' && r == '$' && p.sees("{"):
			p.fail(at, "a target is never evaluated, so write the value in place of ${…}.")
		case r == '\\' && (p.take("\r\n") || p.take("\n")):
			continue
		case r == '\\':
			r = escaped()
		}
		for text = utf8.AppendRune(text, r); len(offsets) < len(text); {
			offsets = append(offsets, p.offset(at))
		}
	}
	p.fail(start, "this string has no closing %c.", quote)
	return source{}
}

// escaped reads what follows a backslash, and returns the character that it stands for.
func (p *parser) escaped() rune {
	r := p.next()
	switch {
	case r == 'x':
		return p.hex(2)
	case r == 'u' && p.take("{"):
		r = p.hex(max(1, strings.IndexByte(p.rest(), '}')))
		p.require("}")
		return r
	case r == 'u':
		r = p.hex(4)
		if 0xd800 <= r && r < 0xdc00 && (strings.HasPrefix(p.rest(), `\ud`) || strings.HasPrefix(p.rest(), `\uD`)) {
			p.take(`\u`)
			return utf16.DecodeRune(r, p.hex(4))
		}
		return r
	}
	if control, ok := controlEscapes[r]; ok {
		return control
	}
	return r
}

func (p *parser) hex(digits int) rune {
	if digits <= len(p.rest()) {
		if code, err := strconv.ParseUint(p.rest()[:digits], 16, 32); err == nil && code <= utf8.MaxRune {
			p.at += digits
			return rune(code)
		}
	}
	p.expected("a character's code in hexadecimal digits")
	return 0
}

func (p *parser) integer() int {
	p.skipSpace()
	start := p.at
	p.take("-")
	p.takeWhile(isDigit)
	number, err := strconv.ParseInt(p.text[start:p.at], 10, 32)
	if err != nil || p.sees(".") {
		p.fail(start, "expected a whole number.")
	}
	return int(number)
}

func (p *parser) boolean() bool {
	word, at := p.identifier()
	if word != "true" && word != "false" {
		p.fail(at, "expected true or false.")
	}
	return word == "true"
}

// pattern reads a string or a regular expression.
func (p *parser) pattern() *pattern {
	if p.peek("/") {
		return p.regexLiteral()
	}
	if strings.HasPrefix(p.rest(), "new RegExp(") {
		p.fail(p.at, "a target is never evaluated, so write the regular expression as /…/.")
	}
	if !p.sees(quotes) {
		p.expected("a string in quotes or a /regular expression/")
	}
	return textPattern(p.quoted().text)
}

// object reads { key: value, … }, leaving each value to read.
func (p *parser) object(keys []string, read func(key string)) {
	if !p.accept("{") {
		p.expected("options in braces, such as { " + keys[0] + ": … }")
	}
	for !p.accept("}") {
		key, at := p.identifier()
		if key == "" && p.sees(quotes) {
			key = p.quoted().text
		} else if key == "" {
			p.expected(`an option or "}"`)
		}
		if !slices.Contains(keys, key) {
			p.unknown(at, "option", key, keys)
		}
		p.require(":")
		read(key)
		if !p.accept(",") && !p.sees("}") {
			p.expected(`"," or "}"`)
		}
	}
}

// options reads the object that may follow a first argument.
func (p *parser) options(keys []string, read func(key string)) {
	if p.accept(",") && !p.peek(")") {
		p.object(keys, read)
	}
}
