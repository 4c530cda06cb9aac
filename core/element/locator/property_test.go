package locator

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

// drawLiteral writes text as a JavaScript string, in any of the ways there are.
func drawLiteral(t *rapid.T, text string) string {
	quote := oneOf(t, "'", `"`, "`")
	written := quote
	for _, r := range text {
		plain, units := string(r), ""
		if strings.ContainsRune(quote+`\$`, r) {
			plain = `\` + plain
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			units += fmt.Sprintf(`\u%04X`, unit)
		}
		written += oneOf(t, plain, units, fmt.Sprintf(`\u{%x}`, r))
	}
	return written + quote
}

// drawChain returns steps, and a way of writing them.
func drawChain(t *rapid.T, texts *rapid.Generator[string], depth int) (steps []step, written string) {
	written = oneOf(t, "", "page.")
	for i := range rapid.IntRange(1, 4).Draw(t, "calls") {
		kinds := []string{"getByTestId", "getByText", "nth", "hasText", "has", "and", "or"}
		if depth == 0 {
			kinds = kinds[:4]
		}
		if i == 0 {
			kinds = kinds[:2]
		} else {
			written += oneOf(t, ".", "\n  .")
		}
		method, argument := oneOf(t, kinds...), ""
		text, not := texts.Draw(t, "text"), rapid.Bool().Draw(t, "not")
		var inner []step
		if slices.Index(kinds, method) > 3 {
			inner, argument = drawChain(t, texts, depth-1)
		} else {
			argument = drawLiteral(t, text)
		}
		switch method {
		case "getByTestId":
			steps = append(steps, findTestID(text))
		case "getByText":
			steps = append(steps, find{test: smallestWithText{textPattern(text)}, orSelf: true})
		case "nth":
			index := rapid.IntRange(-2, 2).Draw(t, "index")
			steps, argument = append(steps, nth(index)), fmt.Sprint(index)
		case "hasText":
			steps = append(steps, filter{test: containsText{textPattern(text)}})
			method, argument = "filter", "{ hasText: "+argument+" }"
		case "has":
			steps = append(steps, has{inner, not})
			key := "{'has':"
			if not {
				key = "{hasNot :"
			}
			method, argument = "filter", key+argument+",}"
		case "and":
			steps = append(steps, and{inner})
		case "or":
			steps = append(steps, or{inner})
		}
		written += method + oneOf(t, "(", "( ") + argument + oneOf(t, ")", ",\n)")
	}
	return steps, written
}

func TestAnyChainIsReadAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		steps, written := drawChain(t, rapid.StringN(0, 8, -1), 2)
		if got := mustParse(t, written).steps; !reflect.DeepEqual(got, steps) {
			t.Fatalf("%s gave %+v, want %+v", written, got, steps)
		}
	})
}

func TestAnyEditGivesStepsOrAPlace(t *testing.T) {
	targets := rapid.SampledFrom(examples())
	rapid.Check(t, func(t *rapid.T) {
		head, tail := targets.Draw(t, "head"), targets.Draw(t, "tail")
		head, tail = head[:rapid.IntRange(0, len(head)).Draw(t, "end")], tail[rapid.IntRange(0, len(tail)).Draw(t, "start"):]
		checkParse(t, head+rapid.StringN(0, 2, -1).Draw(t, "between")+tail)
	})
}

// drawDocument returns a small tree whose texts and test ids are made of few letters.
func drawDocument(t *rapid.T) *dom.Document {
	payload, open := "token||||0|0|0|0|0|0|0|0|0|0`<1|html|0|0|0|0|0|0`", 0
	for id := range rapid.IntRange(0, 40).Draw(t, "records") {
		switch kind := oneOf(t, '<', '\'', '>'); {
		case kind == '\'':
			payload += "'" + rapid.StringOfN(rapid.RuneFrom([]rune("abAİ  \u00ad")), 1, 3, -1).Draw(t, "text") + "`"
		case kind == '>' && open > 0:
			payload, open = payload+">`", open-1
		default:
			payload, open = payload+fmt.Sprintf("<%d|p|0|0|0|0|0|0|data-testid|%s`", id+2, oneOf(t, "a", "b")), open+1
		}
	}
	doc, err := dom.Decode(payload+strings.Repeat(">`", open+1), nil)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestOnePageTextMatchesAsEachElementsOwnWould(t *testing.T) {
	var patterns []*pattern
	for _, literal := range strings.Split(`''|'aa'|'a b'|'İa'|/ab/|/a.*b/i|/^a/|/b$/|/\ba\b/|/^$/|/b*/|/a\s\s/|/^ /`, "|") {
		patterns = append(patterns, patternOf(t, literal))
	}
	patterns = append(patterns, &pattern{text: "a", exact: true}, &pattern{text: "a b", exact: true})
	rapid.Check(t, func(t *rapid.T) {
		doc, p := drawDocument(t), oneOf(t, patterns...)
		matches := (&texts{doc: doc}).matcher(p)
		for _, n := range doc.Nodes {
			text := ""
			for _, inner := range n.Subtree() {
				text += inner.Text
			}
			if matches(n) != p.matches(text) {
				t.Fatalf("%+v on %q: %v", p, text, matches(n))
			}
		}
	})
}

// staticFrame answers every read with one whole document.
type staticFrame struct {
	Frame
	doc *dom.Document
}

func (f staticFrame) Read(context.Context, probe.Narrowing) (*dom.Document, error) { return f.doc, nil }

// naive is the meaning of steps, one element at a time.
func naive(steps []step, origin *dom.Node, page *texts) []*dom.Node {
	found := []*dom.Node{origin}
	for _, s := range steps {
		var keep func(*dom.Node) bool
		switch s := s.(type) {
		case nth:
			found = pick(found, s)
			continue
		case find:
			keep = func(n *dom.Node) bool {
				within := func(scope *dom.Node) bool { return scope == nil || scope.Contains(n) && (s.orSelf || scope != n) }
				return slices.ContainsFunc(found, within) && s.test.on(page)(n)
			}
		case filter:
			keep = func(n *dom.Node) bool { return slices.Contains(found, n) && s.test.on(page)(n) }
		case has:
			keep = func(n *dom.Node) bool { return slices.Contains(found, n) && len(naive(s.steps, n, page)) > 0 != s.not }
		case and:
			other := naive(s.steps, origin, page)
			keep = func(n *dom.Node) bool { return slices.Contains(found, n) && slices.Contains(other, n) }
		case or:
			other := naive(s.steps, origin, page)
			keep = func(n *dom.Node) bool { return slices.Contains(found, n) || slices.Contains(other, n) }
		}
		found = slices.DeleteFunc(slices.Clone(page.doc.Nodes), func(n *dom.Node) bool { return n.IsText() || !keep(n) })
	}
	return found
}

func TestSearchingSideBySideFindsWhatSearchingOneByOneDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := drawDocument(t)
		steps, written := drawChain(t, rapid.SampledFrom([]string{"a", "b"}), 2)
		got, err := (&Locator{steps}).Resolve(t.Context(), staticFrame{doc: doc})
		if want := naive(steps, nil, &texts{doc: doc}); err != nil || !slices.Equal(got.Nodes, want) {
			t.Fatalf("%s found %d elements, want %d: %v", written, len(got.Nodes), len(want), err)
		}
	})
}

func TestAnyRoleSelectorIsItsGetByRole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		role := oneOf(t, "button", "row", "image")
		selector, options := "role="+role, "exact: true"
		for _, key := range rapid.SliceOfDistinct(rapid.SampledFrom(roleAttributes), rapid.ID).Draw(t, "keys") {
			value := oneOf(t, "true", "false")
			switch key {
			case "name", "description":
				value = oneOf(t, drawLiteral(t, rapid.StringN(0, 8, -1).Draw(t, "text")), "/a]|>>/i")
			case "level":
				value = "3"
			}
			selector += "[" + strings.TrimSuffix(key+"="+value, oneOf(t, "", "=true")) + "]"
			options += ", " + strings.Replace(key, "-h", "H", 1) + ": " + value
		}
		if chain := fmt.Sprintf("getByRole('%s', { %s }).first()", role, options); !reflect.DeepEqual(mustParse(t, selector+" >> nth=0"), mustParse(t, chain)) {
			t.Fatalf("%s is not %s", selector, chain)
		}
	})
}

func TestAnyCSSStringIsReadAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, written := strings.ReplaceAll(rapid.StringN(0, 8, -1).Draw(t, "text"), "\x00", ""), ""
		for _, r := range text {
			ways := []string{fmt.Sprintf(`\%x `, r), fmt.Sprintf("\\%06X\t", r)}
			if isAlphanumeric(r) || r > 0x7f {
				ways = append(ways, string(r))
			} else if r >= ' ' {
				ways = append(ways, `\`+string(r))
			}
			written += oneOf(t, ways...)
		}
		if got := mustParse(t, `a:has-text("`+written+`")`).steps[1]; !reflect.DeepEqual(got, filter{test: containsText{textPattern(text)}}) {
			t.Fatalf("%s gave %+v, want %q", written, got, text)
		}
	})
}

func TestAnyUnclosedQuoteIsPlainText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := oneOf(t, "'", `"`) + rapid.StringOf(rapid.RuneFrom([]rune("a 9/>\\é"))).Draw(t, "text")
		if got := mustParse(t, "text="+text).steps; !reflect.DeepEqual(got, []step{find{test: smallestWithText{textPattern(text)}, orSelf: true}}) {
			t.Fatalf("%s gave %+v", text, got)
		}
	})
}

// drawClass returns a class for the flag v, and which of the letters a to f it has, as bits.
func drawClass(t *rapid.T, depth int) (written string, letters int) {
	operand := func() (string, int) {
		if depth > 0 && rapid.Bool().Draw(t, "nested") {
			return drawClass(t, depth-1)
		}
		from := rapid.IntRange(0, 5).Draw(t, "from")
		to := rapid.IntRange(from, 5).Draw(t, "to")
		return fmt.Sprintf("[%c-%c]", 'a'+from, 'a'+to), 2<<to - 1<<from
	}
	left, a := operand()
	right, b := operand()
	operator := oneOf(t, "", "--", "&&")
	letters = map[string]int{"": a | b, "--": a &^ b, "&&": a & b}[operator]
	if rapid.Bool().Draw(t, "negated") {
		return "[^" + left + operator + right + "]", ^letters
	}
	return "[" + left + operator + right + "]", letters
}

func TestAnyClassSetHasItsLetters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		written, letters := drawClass(t, 2)
		flags := oneOf(t, "v", "vi")
		regex, first := patternOf(t, "/"+written+"/"+flags).regex, map[string]rune{"v": 'a', "vi": 'A'}[flags]
		for i := range rune(7) {
			if regex.MatchString(string(first+i)) != (letters>>i&1 == 1) {
				t.Fatalf("/%s/%s is wrong about %c", written, flags, first+i)
			}
		}
	})
}
