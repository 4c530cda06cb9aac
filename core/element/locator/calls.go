package locator

import "strconv"

// Call is one method of a target, as it is written.
type Call struct {
	Method    string
	Arguments []Argument
}

// Argument is a String, a Regexp, a Word, a nested locator as []Call, or []Option.
type Argument any

type (
	// String is the value of a string.
	String string
	// Regexp is a regular expression as JavaScript writes it.
	Regexp struct{ Source, Flags string }
	// Word is true, false or a whole number.
	Word string
	// Option is a member of the options in braces.
	Option struct {
		Name  string
		Value Argument
	}
)

// Calls returns a target's syntax, for writing it in another form. A selector is one call of locator.
func Calls(target string) ([]Call, error) {
	if _, err := Parse(target); err != nil { // so the syntax is right, and each name is a known one
		return nil, err
	}
	p := &parser{source: source{text: target}, used: &usage{}}
	if !p.atChain() {
		return []Call{{"locator", []Argument{String(target)}}}, nil
	}
	return p.calls(), nil
}

func (p *parser) calls() (calls []Call) {
	p.skipReceiver()
	for more := true; more; more = p.accept(".") {
		var c Call
		c.Method, _ = p.identifier()
		for p.require("("); !p.accept(")"); {
			if !p.accept(",") {
				c.Arguments = append(c.Arguments, p.argument())
			}
		}
		calls = append(calls, c)
	}
	return calls
}

func (p *parser) argument() Argument {
	switch {
	case p.peek(quotes):
		return String(p.quoted().text)
	case p.sees("/"):
		expression, flags := p.regexParts()
		return Regexp{expression.text, flags.text}
	case p.sees("-0123456789"):
		return Word(strconv.Itoa(p.integer()))
	case p.take("{"):
		return p.members()
	case p.atChain():
		return p.calls()
	case p.take("mixed"):
		return String("mixed")
	}
	return Word(strconv.FormatBool(p.boolean()))
}

func (p *parser) members() (options []Option) {
	for !p.accept("}") {
		name, _ := p.identifier()
		if name == "" {
			name = p.quoted().text
		}
		p.require(":")
		options = append(options, Option{name, p.argument()})
		p.accept(",")
	}
	return options
}
