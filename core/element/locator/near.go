package locator

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/spelling"
)

const (
	minSimilarity = 0.65
	sameRoleBonus = 0.25
	comparedBytes = 200 // of a longer text, only containing the wanted words counts
)

// Near returns the rendered elements of a whole document that come closest to what the last step asked for, best first.
func (l *Locator) Near(doc *dom.Document, limit int) []*dom.Node {
	type candidate struct {
		node  *dom.Node
		score float64
	}
	w := lastSearchTerms(missingPart(l.steps, doc))
	var candidates []candidate
	for _, n := range doc.Nodes {
		if !n.IsText() && n.Tag != "slot" && n.HasBox() {
			if score := w.score(n); score > 0 {
				candidates = append(candidates, candidate{n, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	var near []*dom.Node
	for _, c := range candidates {
		if len(near) >= limit {
			break
		}
		// A button and the text in it are one suggestion.
		if !slices.ContainsFunc(near, func(n *dom.Node) bool { return n.Contains(c.node) || c.node.Contains(n) }) {
			near = append(near, c.node)
		}
	}
	return near
}

// missingPart returns the steps for the text that a row is to have, if the page lacks that. The row's buttons would say nothing.
func missingPart(steps []step, doc *dom.Document) []step {
	for _, s := range steps {
		h, ok := s.(has)
		if !ok || h.not || len(h.steps) == 0 {
			continue
		}
		if text := h.steps[len(h.steps)-1:]; lastSearchTerms(text).words != "" && NewOffline(doc).find(text) == nil {
			return text
		}
	}
	return steps
}

// searchTerms are the role and the words that a step asked for.
type searchTerms struct {
	role       string
	words      string
	pairs      map[[2]rune]bool // of neighbouring letters in words
	attributes []string         // where else than in its name an element may have the words
}

func lastSearchTerms(steps []step) searchTerms {
	w := searchTerms{attributes: []string{"placeholder", "title", "alt"}}
	for _, s := range slices.Backward(steps) {
		if f, ok := s.(filter); ok && !f.not {
			w.note(f.test)
		} else if f, ok := s.(find); ok {
			w.note(f.test)
			break
		} else if q, ok := s.(query); ok {
			if css := q.selector.CSS; css != nil && w.words == "" {
				w.words, w.attributes = cssWords(css[0]), []string{"id", "name", testIDAttribute, "class", "placeholder"}
			}
			break
		}
	}
	w.words = words(w.words)
	w.pairs = letterPairs(w.words)
	return w
}

func (w *searchTerms) note(t test) {
	var text *pattern
	switch t := t.(type) {
	case withRole:
		w.role, text = t.role, t.name
	case containsText:
		text = t.text
	case smallestWithText:
		text = t.text
	case labelled:
		text = t.text
	case ownTextIs:
		w.words = string(t)
	case attribute:
		text, w.attributes = t.value, append(w.attributes, t.name)
	case testID:
		w.words, w.attributes = string(t), []string{testIDAttribute, "id"}
	}
	if text != nil {
		w.words = text.text
		if text.regex != nil {
			w.words = regexClasses.Replace(w.words)
		}
	}
}

var regexClasses = strings.NewReplacer(`\s`, " ", `\S`, " ", `\d`, " ", `\w`, " ", `\W`, " ", `\b`, " ")

// cssWords returns the last id, class or attribute value of a selector.
// One with nothing but tag names may be words that were meant as text.
func cssWords(parts []probe.CSSPart) string {
	last := parts[len(parts)-1].Compound
	if at := strings.LastIndexAny(last, "#.="); at >= 0 {
		value, _, _ := strings.Cut(last[at:], ":")
		return value
	}
	var all []string
	for _, part := range parts {
		all = append(all, part.Compound)
	}
	return strings.Join(all, " ")
}

// score is 0 for an element that is not worth suggesting.
func (w searchTerms) score(n *dom.Node) float64 {
	role := aria.Role(n)
	sameRole := role != "" && role == w.role
	if w.words == "" && sameRole {
		return 1
	}
	if w.words == "" || n.Control() != nil { // a label's control has its text
		return 0
	}
	best := w.similarity(directText(n))
	if sameRole || role != "" && role != "row" && role != "cell" && role != "gridcell" {
		best = max(best, w.similarity(aria.Name(n)))
	}
	for _, name := range w.attributes {
		best = max(best, w.similarity(n.Attr(name)))
	}
	switch {
	case best < minSimilarity:
		return 0
	case sameRole:
		return best + sameRoleBonus
	}
	return best
}

func directText(n *dom.Node) string {
	var text strings.Builder
	hasChild(n, func(child *dom.Node) bool {
		text.WriteString(child.SourceText())
		return false
	})
	return text.String()
}

// similarity runs from 0 for nothing in common to 1 for the same words.
func (w searchTerms) similarity(text string) float64 {
	text = words(text)
	if text == "" {
		return 0
	}
	contained := 0.0
	if strings.Contains(text, w.words) || len(text) > 2 && strings.Contains(" "+w.words+" ", " "+text+" ") {
		contained = 0.7 + 0.3*float64(min(len(text), len(w.words)))/float64(max(len(text), len(w.words)))
	}
	if len(text) > comparedBytes {
		return contained
	}
	if _, typo := spelling.Closest(w.words, []string{text}); typo {
		contained = max(contained, 0.75)
	}
	pairs, shared := letterPairs(text), 0
	for pair := range pairs {
		if w.pairs[pair] {
			shared++
		}
	}
	return max(contained, 2*float64(shared)/float64(len(pairs)+len(w.pairs)))
}

// words returns text in lower case and without punctuation.
func words(text string) string {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) || strings.ContainsRune("^$|+=", r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), isBreak), " ")
}

func letterPairs(text string) map[[2]rune]bool {
	pairs, previous := map[[2]rune]bool{}, ' '
	for _, r := range text {
		pairs[[2]rune{previous, r}], previous = true, r
	}
	return pairs
}
