package oracle

import (
	"regexp"
	"strconv"
	"strings"
)

// printed is a word of a reply.
type printed struct {
	text   string
	line   int  // a line break within a quoted value counts too
	indent int  // the widest white space before it on its line
	inCode bool // within an extract's fenced block
	isFree bool // the product may have made it up: part of a name or a list's number, or where a text or a list of options is cut short
}

// element is a snapshot's entry with a ref.
type element struct {
	ref, role, name string
	states          string
	own             string // all that is printed for it but the ref
	place           int    // how much that could tell it from a look-alike comes before it on its line
	line            int    // an index of reply.lines
}

// reply is a snapshot or an extract, without its syntax.
type reply struct {
	tool     string
	words    []printed
	notes    []int // for each note of an omission, the index of the next word
	elements []element
	lines    []string // of a snapshot, without refs
	tints    []tint

	line, indent, spaces int
	inCode               bool
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	// An entry is a role, then any of a name, a ref, states and a value.
	entryPattern = regexp.MustCompile(`\b([a-z]+)( ` + quoted + `)?(?: \[(e\d+)\])?((?: \[[a-z#](?:[^\]"\\]|` + quoted + `)*\])*)(?:: (` + quoted + `))?`)
	refPattern   = regexp.MustCompile(` ?\[e\d+\]`)
	// A note says what was left out, and how to get it.
	notePattern           = regexp.MustCompile(`\[[^\[\]]*\b(?:more|left out|omitted|folded|not (?:shown|drawn))\b[^\[\]]*\b(?:cursor|target|find|scroll|snapshot|extract)[^\[\]]*\]`)
	remarkPattern         = regexp.MustCompile(`^\[[^\[\]]*\]$`)
	addressPattern        = regexp.MustCompile(`\]\((?:<[^>]*>|(?:[^\s()\\]|\\.|\([^\s()]*\))*)\)`)
	numberPattern         = regexp.MustCompile(`^[\s>]*\d+$`)
	rulePattern           = regexp.MustCompile(`^[\s>|:]*---[-\s|:]*$`)
	fencePattern          = regexp.MustCompile("^[\\s>]*(?:(?:-|\\d+\\.|:) +)*(```+)[\\w+#-]*$")
	withoutInsertionMarks = strings.NewReplacer("<ins>", "", "</ins>", "")
	markdownSpaces        = strings.NewReplacer("<ins>", "", "</ins>", "", "<br>", "\n", "&nbsp;", " ", "&lt;", "<", "&gt;", ">", "&amp;", "&")
)

// syntax has the words that replies use for themselves where they cannot be told from a page's text.
var syntax = wordsOf(`options more characters x img image heading progressbar meter alert status quote separator math figure note timer log tooltip`)

func parseSnapshot(text string) *reply {
	r := &reply{tool: "snapshot", tints: tintsIn(text)}
	for _, line := range strings.Split(withoutInsertionMarks.Replace(tintPattern.ReplaceAllString(text, "$3")), "\n")[1:] { // the first line names the tab
		r.lines = append(r.lines, refPattern.ReplaceAllString(line, ""))
		line = strings.TrimLeft(line, " ")
		if remarkPattern.MatchString(line) && !notePattern.MatchString(line) {
			continue
		}
		line, isText := strings.CutPrefix(line, "> ")
		r.addSnapshotLine(line, isText)
		r.add("\n", false)
	}
	return r
}

func (r *reply) addSnapshotLine(line string, isText bool) {
	end, texts, names, previous := 0, 0, 0, ""
	for _, at := range entryPattern.FindAllStringSubmatchIndex(line, -1) {
		part := func(i int) string { return line[max(0, at[2*i]):max(0, at[2*i+1])] }
		role, name, ref, value := part(1), unquote(part(2)), part(3), unquote(part(5))
		if ref == "" && (isText || at[0] > 0) && (role != "img" || name == "") {
			continue // the page's own words
		}
		lead := line[end:at[0]]
		lead = lookPattern.ReplaceAllString(lead, "")
		r.addWithNotes(lead)
		if notePattern.MatchString(part(4)) {
			r.notes = append(r.notes, len(r.words))
		}
		r.add(name, true)
		r.add(value, false)
		if end = at[1]; strings.Trim(lead, " |·") != "" {
			texts++
		}
		own := refPattern.ReplaceAllString(part(0), "")
		if own != previous {
			names, previous = names+1, own
		}
		e := element{ref, role, name, part(4), own, texts, len(r.lines) - 1}
		// A neighbour tells one "0" from another, but says nothing of what a nameless control does.
		if name != "" || strings.HasPrefix(line[end:], ": ") {
			e.place += names
		}
		if ref != "" {
			r.elements = append(r.elements, e)
		}
	}
	r.addWithNotes(lookPattern.ReplaceAllString(line[end:], ""))
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if plain, err := strconv.Unquote(strings.ReplaceAll(text, `\]`, `]`)); err == nil {
		return plain
	}
	return strings.Trim(text, `"`)
}

func parseExtract(text string) *reply {
	r, fence := &reply{tool: "extract", tints: tintsIn(text)}, ""
	text = lookPattern.ReplaceAllString(tintPattern.ReplaceAllString(text, "$3"), "")
	for line := range strings.SplitSeq(text, "\n") {
		switch found := fencePattern.FindStringSubmatch(line); {
		case found != nil && fence == "":
			fence = found[1]
			markers, _, _ := strings.Cut(line, fence)
			r.add(markers, true)
		case found != nil && found[1] == fence:
			fence = ""
		case fence != "":
			r.addWithNotes(withoutInsertionMarks.Replace(line))
		case rulePattern.MatchString(line):
		default:
			r.addWithNotes(markdownSpaces.Replace(addressPattern.ReplaceAllString(line, ") ")))
		}
		r.add("\n", false)
		r.inCode = fence != ""
	}
	return r
}

func (r *reply) addWithNotes(text string) {
	for i, part := range notePattern.Split(text, -1) {
		if i > 0 {
			r.notes = append(r.notes, len(r.words))
		}
		r.add(part, false)
	}
}

func (r *reply) add(text string, isFree bool) {
	end := 0
	for _, span := range wordPattern.FindAllStringIndex(text, -1) {
		r.addSpace(text[end:span[0]])
		end, r.spaces = span[1], 0
		isNumber := end < 20 && numberPattern.MatchString(text[:end]) && strings.HasPrefix(text[end:], ". ")
		isCut := strings.HasPrefix(text[end:], "…") || strings.HasPrefix(text[end:], " more)") || strings.HasPrefix(text[end:], " characters)")
		r.words = append(r.words, printed{strings.ToLower(text[span[0]:end]), r.line, r.indent, r.inCode, isFree || isNumber || isCut})
	}
	r.addSpace(text[end:])
}

func (r *reply) addSpace(text string) {
	for _, c := range text {
		switch c {
		case '\n':
			r.line, r.indent, r.spaces = r.line+1, 0, 0
		case ' ', '\t', '\u00a0':
			r.spaces += spaceWidth(c)
			r.indent = max(r.indent, r.spaces)
		default:
			r.spaces = 0
		}
	}
}
