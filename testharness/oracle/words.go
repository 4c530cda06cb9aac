package oracle

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A word is a run of letters or of digits, an ideograph, a sign, or a private-use glyph.
// Punctuation, bullets and the signs that only Markdown uses are not compared.
var wordPattern = regexp.MustCompile(`\p{Han}|[^\PL\p{Han}]+|\pN+|[-%*#@&\p{Co}]|[^\PS|~^\x60\x{25A0}-\x{25FF}]`)

// unseen are characters that take no room within a word.
var unseen = strings.NewReplacer("\u00ad", "", "\u200b", "", "\u200c", "", "\u200d", "", "\u2060", "", "\ufeff", "")

func wordsOf(text string) []string {
	return wordPattern.FindAllString(strings.ToLower(unseen.Replace(text)), -1)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
func isGlyph(r rune) bool        { return unicode.Is(unicode.Co, r) }

// duty is what a reply owes to a word. Its value is the weight of a match in the alignment.
type duty int32

const (
	hidden  duty = 1    // must not be there
	allowed duty = 30   // may be there
	cut     duty = 31   // past the edge of its box: may be there, and must be if a later word of the box is
	owed    duty = 1000 // must be there
)

// word is a word of the page.
type word struct {
	text   string
	duty   duty
	node   *node
	box    rect
	isName bool // from a name or an attribute, not from the node's content
	breaks bool // it starts a line, and the page preserves that line break
	indent int  // the preserved white space that its line starts with, if it is the first word there
}

// pageWords lists a page's words in the order of the flat tree.
type pageWords struct {
	words []word
	start map[*node]int // the index of the first word in or after a node
	// split has the words that markup divides, as in <b>bo</b>ld, and their parts. Either way to write them is right.
	split map[string]bool

	newLine, inMargin bool // no word, or nothing but white space, has come since the line began
	indent            int
	last              word     // the latest painted word
	touching          []string // the parts so far, if that word reaches the end of its node
}

func (page *account) words() *pageWords {
	p := &pageWords{start: map[*node]int{}, split: map[string]bool{}}
	p.add(page.root)
	return p
}

func (p *pageWords) add(n *node) {
	if slices.Contains([]string{"head", "script", "style", "#comment"}, n.tag) {
		return
	}
	p.start[n] = len(p.words)
	if isBlock(n) || n.tag == "br" {
		p.beginLine()
	}
	p.addNames(n)
	p.addContent(n)
	if n.tag != "textarea" {
		for _, child := range n.children {
			p.add(child)
		}
	}
	if isBlock(n) {
		p.beginLine()
	}
}

func (p *pageWords) beginLine() { p.newLine, p.inMargin, p.indent = true, true, 0 }

func (p *pageWords) addNames(n *node) {
	if n.role == "" && !n.drawn() {
		return
	}
	names := []string{n.attrs["aria-label"], n.attrs["alt"], n.attrs["title"], n.attrs["placeholder"], n.attrs["aria-valuetext"], n.attrs["aria-valuenow"]}
	if isControl(n) || n.role == "image" || len(n.labels) > 0 {
		names[0] = n.name
	}
	if n.tag == "progress" || n.tag == "meter" {
		names = append(names, n.attrs["value"])
	}
	for _, text := range wordsOf(strings.Join(names, " ")) {
		if !strings.ContainsFunc(text, isGlyph) {
			p.words = append(p.words, word{text: text, duty: allowed, node: n, isName: true})
		}
	}
}

// typedInputs are the types of input that paint their value as it is.
var typedInputs = []string{"", "text", "search", "email", "url", "tel", "number", "submit", "button", "reset"}

func (p *pageWords) addContent(n *node) {
	switch kind := n.attrs["type"]; {
	case n.tag == "input" && slices.Contains([]string{"password", "hidden", "checkbox", "radio"}, kind):
	case n.tag == "input" || n.tag == "textarea":
		p.addValue(n, n, n.tag == "textarea" || slices.Contains(typedInputs, kind))
	case len(n.texts) > 0:
		for _, text := range n.texts {
			p.addText(n, text.text, func(from, to int) (duty, rect) { return n.dutyOf(text, from, to) })
		}
	case n.tag == "#text":
		if list := n.closest(func(e *node) bool { return e.tag == "select" }); list != nil {
			p.addValue(n, list, n.parent.checked)
			return
		}
		unpainted := hidden
		if n.lazy || n.parent.tag == "title" {
			unpainted = allowed
		}
		p.addText(n, n.value, func(int, int) (duty, rect) { return unpainted, rect{} })
	}
}

// addValue adds text that a form field draws, for which the browser gives no layout.
func (p *pageWords) addValue(n, field *node, isPainted bool) {
	value := allowed
	switch {
	case field.style("visibility") != "visible":
		value = hidden
	case isPainted && field.shown() && !field.behind && !field.inkless():
		value = owed
	}
	p.beginLine()
	p.addText(n, n.value, func(int, int) (duty, rect) { return value, field.box })
	p.touching = nil
}

// addText adds the words of a text. Judge is given each word's range in UTF-16 units.
func (p *pageWords) addText(n *node, text string, judge func(from, to int) (duty, rect)) {
	end, units := 0, 0
	for _, span := range wordPattern.FindAllStringIndex(text, -1) {
		between, letters := text[end:span[0]], text[span[0]:span[1]]
		p.addSpace(n, between)
		from := units + len(utf16.Encode([]rune(between)))
		end, units = span[1], from+len(utf16.Encode([]rune(letters)))
		w := word{text: strings.ToLower(letters), node: n}
		if w.duty, w.box = judge(from, units); strings.ContainsFunc(letters, isGlyph) {
			w.duty = hidden
		}
		if w.duty != hidden {
			p.place(&w)
		}
		p.words = append(p.words, w)
	}
	p.addSpace(n, text[end:])
}

func preservesLines(n *node) bool {
	return n.tag != "input" && n.tag != "::marker" && !slices.Contains([]string{"", "collapse"}, n.style("white-space-collapse"))
}

// addSpace takes in what stands between words.
func (p *pageWords) addSpace(n *node, text string) {
	if n.styles == nil {
		return
	}
	keepsSpaces := preservesLines(n) && n.style("white-space-collapse") != "preserve-breaks"
	for _, r := range unseen.Replace(text) {
		p.touching = nil
		switch {
		case r == '\n' && preservesLines(n):
			p.beginLine()
		case !unicode.IsSpace(r):
			p.inMargin = false
		case p.inMargin && (keepsSpaces || r == '\u00a0'):
			p.indent += spaceWidth(r)
		}
	}
}

// spaceWidth counts a tab as the fewest spaces that could stand for it.
func spaceWidth(r rune) int {
	if r == '\t' {
		return 2
	}
	return 1
}

// place notes how a painted word stands to the one before it.
func (p *pageWords) place(w *word) {
	sameLine := w.box.top < (p.last.box.top+p.last.box.bottom)/2 && p.last.box.top < (w.box.top+w.box.bottom)/2
	if p.newLine {
		w.indent = p.indent
		w.breaks = p.last.node != nil && preservesLines(w.node) && preservesLines(p.last.node) && (!sameLine || w.node == p.last.node)
	}
	if !sameLine && p.newLine || sameLine && math.Abs(w.box.left-p.last.box.right) > 1.5 && w.node != p.last.node {
		p.touching = nil
	}
	p.touching = append(p.touching, w.text)
	for i := len(p.touching) - 2; i >= 0; i-- {
		joined := strings.Join(p.touching[i:], "")
		if len(wordsOf(joined)) > 1 {
			break
		}
		p.split[joined], p.split[p.touching[i]], p.split[w.text] = true, true, true
	}
	p.last, p.newLine, p.inMargin = *w, false, false
}

var ligatureName = regexp.MustCompile(`^\s*[a-z_]{3,}\s*$`)

// dutyOf judges a word by its place, which is estimated from its share of the line's box.
func (n *node) dutyOf(text layoutText, from, to int) (duty, rect) {
	at := slices.IndexFunc(text.boxes, func(b textBox) bool { return from < b.start+b.length })
	if len(text.boxes) == 0 || !n.drawn() || n.clip.tiny() || n.inkless() {
		return hidden, rect{}
	}
	if at < 0 {
		return allowed, rect{}
	}
	line := text.boxes[at]
	box, unit := line.rect, line.width()/float64(line.length)
	box.left, box.right = line.left+unit*float64(from-line.start), min(line.right, line.left+unit*float64(to-line.start))
	em, _ := strconv.ParseFloat(strings.TrimSuffix(n.style("font-size"), "px"), 64)
	oneGlyph := len(text.boxes) == 1 && math.Abs(line.width()-em) < em/20 && ligatureName.MatchString(text.text)
	seen := box.intersect(n.clip)
	switch {
	case n.box.tiny(), oneGlyph && line.length > 3, n.box.intersect(n.clip).tiny() && !n.runsOver():
		return hidden, box
	case oneGlyph, n.behind:
		return allowed, box
	case seen.width() < box.width()-1, seen.height() < box.height()/2:
		return cut, box
	case !strings.ContainsFunc(text.text, isAlphanumeric) && n.closest(isNamedIcon) != nil:
		return allowed, box
	}
	return owed, box
}

// paragraph returns the box that text is cut by: the one with the ellipsis, or else its block.
func (n *node) paragraph() *node {
	if n.ellipsis != nil {
		return n.ellipsis
	}
	return n.closest(func(e *node) bool { return isBlock(e) || isDocument(e) })
}

// runsOver reports whether clipped text continues a paragraph that shows.
func (n *node) runsOver() bool {
	return n.paragraph().shown() && n.box.right > n.clip.left && n.box.bottom > n.clip.top
}

func isBlock(n *node) bool {
	return n.tag != "#text" && len(n.styles) > 0 && !strings.HasPrefix(n.style("display"), "inline")
}

// isNamedIcon reports whether a name can stand for an element's signs, as "Close" does for ×.
func isNamedIcon(n *node) bool {
	return n.attrs["aria-label"] != "" && slices.Contains([]string{"button", "link", "image"}, n.role)
}
