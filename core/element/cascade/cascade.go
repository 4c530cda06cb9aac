// Package cascade tells which CSS declarations decide an element's properties. The browser lists the rules that match,
// in their order of precedence; which declaration wins is worked out here.
package cascade

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Declaration is a property and its value, in a rule that matches.
type Declaration struct {
	Property  string `json:"property"`
	Value     string `json:"value"`
	Important bool   `json:"important,omitzero"`
	Rule      string `json:"rule"`             // its selector, or words for where else it stands
	Source    string `json:"source,omitempty"` // its file and line
	Inherited bool   `json:"inherited,omitzero"`

	ofBrowser, invalid bool
	sheet              string
	line, column       int // in the sheet, counted from 1; 0 if it has no text
	// An important declaration of an earlier context or layer beats those of later ones.
	context, layer int
	longhands      []string // physical ones
}

// Decision is how a property came by its value. It has no winner if nothing sets the property.
type Decision struct {
	Property   string         `json:"property"`
	Computed   string         `json:"computed"`
	Winner     *Declaration   `json:"winner,omitzero"`
	Overridden []*Declaration `json:"overridden,omitempty"` // the strongest first
	Invalid    []*Declaration `json:"invalid,omitempty"`
	Animated   bool           `json:"animated,omitzero"`
}

// byPrecedence sorts declarations, given in the browser's order, the strongest first.
func byPrecedence(declarations []*Declaration) []*Declaration {
	sorted := slices.Clone(declarations)
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, func(a, b *Declaration) int {
		switch {
		case a.Important && b.Important:
			return cmp.Or(a.context-b.context, a.layer-b.layer)
		case a.Important:
			return -1
		case b.Important:
			return 1
		}
		return 0
	})
	return sorted
}

func (d *Declaration) sets(longhand string) bool {
	if d.Property == "all" {
		return !d.invalid && !strings.HasPrefix(longhand, "--") && longhand != "direction" && longhand != "unicode-bidi"
	}
	return !d.invalid && slices.Contains(d.longhands, longhand)
}

// cascade has the declarations of an element and then those of each ancestor, the strongest first.
type cascade [][]*Declaration

// contenders returns the declarations that set a longhand on the element, or else on the ancestor that it inherits from.
func (c cascade) contenders(longhand string) (found []*Declaration) {
	for _, level := range c {
		for _, d := range level {
			if d.sets(longhand) {
				found = append(found, d)
			}
		}
		if found != nil || !inherits.MatchString(longhand) {
			break
		}
	}
	return found
}

// decide returns a decision for each declaration that wins any of the longhands.
func (c cascade) decide(longhands []string) (decisions []Decision) {
	for _, longhand := range longhands {
		contenders := c.contenders(longhand)
		if contenders == nil {
			continue
		}
		at := slices.IndexFunc(decisions, func(d Decision) bool { return d.Winner == contenders[0] })
		if at < 0 {
			at, decisions = len(decisions), append(decisions, Decision{Winner: contenders[0]})
		}
		for _, loser := range contenders[1:] {
			if !loser.ofBrowser && !slices.Contains(decisions[at].Overridden, loser) {
				decisions[at].Overridden = append(decisions[at].Overridden, loser)
			}
		}
	}
	return decisions
}

// authored returns the decisions that the page's own declarations win on the element, and then those on the text that it inherits.
func (c cascade) authored() (decisions []Decision) {
	for _, d := range c[0] {
		if d.ofBrowser || strings.HasPrefix(d.Property, "--") {
			continue
		}
		decisions = append(decisions, slices.DeleteFunc(c.decide(d.longhands), func(decision Decision) bool { return decision.Winner != d })...)
	}
	// The strongest rule comes first, but its declarations read best as they were written.
	for start := 0; start < len(decisions); {
		end := start + 1
		for end < len(decisions) && decisions[end].Winner.Rule == decisions[start].Winner.Rule {
			end++
		}
		slices.Reverse(decisions[start:end])
		start = end
	}
	return append(decisions, slices.DeleteFunc(c.decide(ofText), func(d Decision) bool { return !d.Winner.Inherited || d.Winner.ofBrowser })...)
}

var ofText = []string{"color", "font-family", "font-size"}

// inherits matches the longhands that CSS defines as inherited.
var inherits = regexp.MustCompile(`^(--|font|list-style|` +
	`text-(align|anchor|emphasis|indent|justify|orientation|rendering|shadow|size|transform|underline|wrap)|` +
	`white-space|word-|line-|letter-|hyphen|fill|stroke|marker|ruby|caret|color|-webkit-(text-|font-|border-.*-spacing))|` +
	`^(accent-color|border-collapse|caption-side|cursor|direction|empty-cells|image-rendering|orphans|overflow-wrap|paint-order|pointer-events|` +
	`quotes|scrollbar-color|tab-size|visibility|widows|writing-mode)$`)

// physical returns what turns a logical longhand, such as margin-inline-start, into the one that it competes with.
func physical(writingMode, direction string) func(longhand string) string {
	block, inline, sizes := [2]string{"top", "bottom"}, [2]string{"left", "right"}, [2]string{"height", "width"}
	vertical := strings.HasPrefix(writingMode, "vertical") || strings.HasPrefix(writingMode, "sideways")
	if vertical {
		block, inline, sizes = inline, block, [2]string{"width", "height"}
	}
	if strings.HasSuffix(writingMode, "-rl") {
		slices.Reverse(block[:])
	}
	if (direction == "rtl") != (writingMode == "sideways-lr") {
		slices.Reverse(inline[:])
	}
	pairs := []string{"block-size", sizes[0], "inline-size", sizes[1]}
	for i, end := range []string{"start", "end"} {
		pairs = append(pairs, "inset-block-"+end, block[i], "inset-inline-"+end, inline[i], "block-"+end, block[i], "inline-"+end, inline[i])
		for j, other := range []string{"start", "end"} {
			corner := block[i] + "-" + inline[j]
			if vertical {
				corner = inline[j] + "-" + block[i]
			}
			pairs = append(pairs, end+"-"+other, corner)
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return func(longhand string) string {
		if strings.HasPrefix(longhand, "--") {
			return longhand
		}
		return replacer.Replace(longhand)
	}
}
