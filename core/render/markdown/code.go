package markdown

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
)

const (
	languageReach     = 3 // how many wrappers up the language may be named
	maxLanguageLength = 24
)

var (
	// Editors and highlighters that do without pre: CodeMirror 6 and 5, Monaco, Ace, GitHub's gists.
	codeClasses      = []string{"cm-content", "CodeMirror-code", "view-lines", "ace_text-layer", "blob-wrapper"}
	gutterHints      = []string{"lineno", "linenum", "line-num", "line_num", "gutter", "blob-num", "ln-num"}
	languagePrefixes = []string{"language-", "lang-", "highlight-source-", "highlight-text-", "highlight-", "brush:"}
	noLanguage       = []string{"none", "default", "text", "plain", "plaintext", "txt", "nohighlight"}
)

func isCodeBlock(n *dom.Node) bool {
	switch n.Tag {
	case "pre", "xmp", "listing", "plaintext":
		return true
	case "code":
		return n.Parent != nil && n.Parent.Tag == "pre" || n.Is(dom.Block) && slices.ContainsFunc(n.Children, startsLine)
	case "div":
		return hasClass(n, codeClasses...)
	}
	return false
}

// startsLine tells a block of code from inline code that a flex container has made a block.
func startsLine(n *dom.Node) bool {
	return n.Is(dom.Block) || n.Tag == "br" || strings.Contains(n.Text, "\n") && n.Parent.Is(dom.Preformatted)
}

func (c *converter) codeBlock(n *dom.Node) { c.fenced(c.codeText(n), language(n)) }

func (c *converter) fenced(code, language string) {
	if code == "" {
		return
	}
	if !c.plain {
		fence := strings.Repeat("`", max(longestBacktickRun(code)+1, 3))
		code = fence + language + "\n" + code + "\n" + fence
	}
	c.out.block(code)
}

func longestBacktickRun(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

// codeText returns the lines of a code block as they show, without blank ones at either end.
func (c *converter) codeText(block *dom.Node) string {
	l := listing{tallies: c.tallies, marks: &c.marks}
	l.addChildren(block)
	code := strings.TrimRight(string(l.text), " \t\n")
	indented := len(code) - len(strings.TrimLeft(code, " \t\n"))
	return code[strings.LastIndexByte(code[:indented], '\n')+1:]
}

type listing struct {
	tallies
	marks   *looks.Marks
	text    []byte
	mark    span // the latest that was closed
	markEnd int  // where in text that was
}

func (l *listing) addChildren(n *dom.Node) {
	placed := n.HasEditorLines()
	for _, child := range n.InReadingOrder() {
		before := len(l.text)
		l.add(child)
		if placed && len(l.text) == before && child.Is(dom.Seen) {
			l.text = append(l.text, '\n')
		}
	}
}

func (l *listing) add(n *dom.Node) {
	switch {
	case n.Is(dom.Unrendered), n.Tag == "button", l.isGutter(n):
	case n.IsText():
		l.addText(n)
	case n.Tag == "br":
		l.text = append(l.text, '\n')
	case n.Is(dom.Block) && !besideGutter(n):
		l.endLine()
		before := len(l.text)
		l.addChildren(n)
		if len(l.text) == before && isEmptyLine(n) {
			l.text = append(l.text, '\n')
		}
		l.endLine()
	default:
		l.addChildren(n)
	}
}

func (l *listing) addText(n *dom.Node) {
	blank := strings.Trim(n.Text, " \t\n") == ""
	switch {
	case n.IsGlyph(), n.Is(dom.Generated) && strings.Trim(n.Text, "0123456789.: ") == "": // a line's number
	case !n.Parent.Is(dom.Preformatted) && blank:
		if !l.atLineStart() {
			l.text = append(l.text, ' ')
		}
	case blank && betweenRows(n):
	// A span that holds only a line break has no width, and so is not Seen.
	case n.Is(dom.Seen) || blank:
		l.addMarked(printable(n.Text), revisionOf(n, l.marks))
	}
}

// addMarked puts marks around the words of each line, and carries on those of the text just before.
func (l *listing) addMarked(text string, mark span) {
	if mark == (span{}) {
		l.text = append(l.text, text...)
		return
	}
	for line := range strings.Lines(text) {
		words := strings.TrimSpace(line)
		before, after, _ := strings.Cut(line, words)
		switch {
		case words == "":
			l.text = append(l.text, line...)
			continue
		case mark == l.mark && strings.Trim(string(l.text[l.markEnd:]), " \t") == "":
			l.text = append(slices.Delete(l.text, l.markEnd-len(mark.closing), l.markEnd), before...)
		default:
			l.text = append(l.text, before+mark.opening...)
		}
		l.text = append(l.text, words+mark.closing...)
		l.mark, l.markEnd = mark, len(l.text)
		l.text = append(l.text, after...)
	}
}

func (l *listing) atLineStart() bool { return len(l.text) == 0 || l.text[len(l.text)-1] == '\n' }

func (l *listing) endLine() {
	if !l.atLineStart() {
		l.text = append(l.text, '\n')
	}
}

// betweenRows reports whether white space follows a block. Grids and tables of lines do not show it.
func betweenRows(text *dom.Node) bool {
	previous := text.PreviousSibling()
	return previous != nil && previous.Is(dom.Block)
}

// besideGutter reports whether a block is one cell of a line, rather than a line.
func besideGutter(n *dom.Node) bool {
	return n.Tag == "td" || n.Box.X > n.Parent.Box.X && n.Box.Y == n.Parent.Box.Y && n.Box.H == n.Parent.Box.H
}

// isEmptyLine does not hold for the filler that an editor puts between its lines.
func isEmptyLine(n *dom.Node) bool {
	return n.Is(dom.Seen) && n.Box.H > 0 && !n.Is(dom.Absolute|dom.Fixed) && n.Attr("contenteditable") != "false"
}

// isGutter reports whether n holds line numbers and nothing else.
func (all tallies) isGutter(n *dom.Node) bool {
	if all.of(n).holds&holdsWords != 0 {
		return false
	}
	class := strings.ToLower(n.Attr("class"))
	return hasClass(n, "ln", "lnt", "gl") || slices.ContainsFunc(gutterHints, func(hint string) bool { return strings.Contains(class, hint) })
}

func (c *converter) isGutterBesideCode(n *dom.Node) bool {
	return n.Parent != nil && c.tallies.of(n.Parent).holds&holdsCode != 0 && (c.tallies.isGutter(n) || c.isPlacedGutter(n))
}

// isPlacedGutter reports whether n is a column of numbers, which is placed to the left of the code that follows it.
func (c *converter) isPlacedGutter(n *dom.Node) bool {
	if own := c.tallies.of(n); !n.Is(dom.Absolute) || own.text == 0 || own.holds != 0 {
		return false
	}
	after := n.Order + len(n.Subtree())
	if after == len(n.Doc.Nodes) {
		return false
	}
	next := n.Doc.Nodes[after]
	return next.Parent == n.Parent && c.tallies.of(next).holds&holdsCode != 0 && next.Box.X >= n.Box.X+n.Box.W
}

// language returns what a block, the code element in it, or a wrapper says that the code is written in.
func language(block *dom.Node) string {
	namers := []*dom.Node{block}
	if i := slices.IndexFunc(block.Children, func(n *dom.Node) bool { return n.Tag == "code" }); i >= 0 {
		namers = []*dom.Node{block.Children[i], block}
	}
	most := len(namers) + languageReach
	for wrapper := block.Parent; wrapper != nil && len(namers) < most; wrapper = wrapper.Parent {
		if wrapper.Tag == "div" || wrapper.Tag == "figure" {
			namers = append(namers, wrapper)
		} else if !slices.Contains([]string{"td", "tr", "tbody", "table"}, wrapper.Tag) {
			break
		}
	}
	for _, n := range namers {
		if name := strings.ToLower(namedLanguage(n)); slices.Contains(noLanguage, name) {
			return ""
		} else if len(name) <= maxLanguageLength && consistsOf(name, "abcdefghijklmnopqrstuvwxyz0123456789+#-_.") {
			return name
		}
	}
	return ""
}

func namedLanguage(n *dom.Node) string {
	if name := cmp.Or(n.Attr("data-language"), n.Attr("data-lang")); name != "" {
		return name
	}
	classes := strings.Fields(strings.ReplaceAll(n.Attr("class"), "brush: ", "brush:"))
	for _, prefix := range languagePrefixes {
		for _, class := range classes {
			if name, ok := strings.CutPrefix(class, prefix); ok {
				return strings.TrimSuffix(name, ";")
			}
		}
	}
	return ""
}
