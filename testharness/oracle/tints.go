package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const hues = `red|orange|brown|yellow|green|blue|purple|grey`

var (
	tintPattern = regexp.MustCompile(`<(mark|font) (` + hues + `)>(.*?)</(?:mark|font)>`)
	// The marks for what a page says by style alone.
	lookPattern = regexp.MustCompile(`row \[selected\]|\[(?:(?:icon(?: ` + quoted + `)?(?: (?:` + hues + `))?(?: ×\d+)?(?:, )?)+|bar empty|bar ` + quoted + ` about \d+%|bar [\d.]+ of [\d.]+|slider at [^\]]+|bar (?:(?:about \d+%|` + quoted + `) (?:` + hues + `)(?:, )?)+|` +
		`(?:background|wavy line under|group|empty field) ` + quoted + `|more wavy lines|wavy line|no group|\d+ more on hover|popup|` +
		`(?:pale |greyish )?(?:black|` + hues + `) (?:cell|box|border)|on (?:` + hues + `)|empty (?:row|cell|field)|filled field|(?:left|right) side|shape [0-9a-f]{3}(?: (?:` + hues + `))?|` +
		`under ` + quoted + `(?: to ` + quoted + `)?|(?:under ` + quoted + `(?: to ` + quoted + `)?, )?` +
		`at row ` + quoted + `(?: \(\d+ of \d+\))?(?: \+[\d.]+)?, [\d.]+ high|` +
		`bold|bold label|spinning|drawing|highlighted|greyed out|faded|but drawn (?:empty|ticked)|collapsed|expanded|disabled|selected|pressed|tick|(?:bold|faded|highlighted|` + hues + `) row|indented \d+|spans \d+ columns|sorted (?:a|de)scending)\]`)
	channelPattern = regexp.MustCompile(`[\d.]+`)
)

// tint is a reply's claim that words have a colour, or have it behind them.
type tint struct {
	style, hue, text string
}

func tintsIn(reply string) (tints []tint) {
	styles := map[string]string{"mark": "background-color", "font": "-webkit-text-fill-color"}
	for _, found := range tintPattern.FindAllStringSubmatch(reply, -1) {
		tints = append(tints, tint{styles[found[1]], found[2], found[3]})
	}
	return tints
}

// wrongTints finds the tints whose first word is nowhere painted so.
func wrongTints(page *account, r *reply) (found []Difference) {
	for _, t := range r.tints {
		words := wordsOf(t.text)
		if len(words) == 0 {
			continue
		}
		painted := false
		page.root.walk(func(n *node) {
			if painted || !slices.ContainsFunc(n.texts, func(text layoutText) bool { return overlaps(wordsOf(text.text), words[0]) }) {
				return
			}
			painted = n.closest(func(e *node) bool { return hasHue(e.style(t.style), t.hue) }) != nil
		})
		if !painted {
			found = append(found, Difference{Check: Phantom, Kind: r.tool + ": wrong tint", What: fmt.Sprintf("%q is not %s", t.text, t.hue)})
		}
	}
	return found
}

// overlaps allows for markup that divides a word.
func overlaps(painted []string, word string) bool {
	return slices.ContainsFunc(painted, func(part string) bool { return strings.HasPrefix(word, part) })
}

// hasHue reports whether the channels of a computed colour are in the order that a hue needs.
func hasHue(colour, hue string) bool {
	var rgb [3]float64
	channels := channelPattern.FindAllString(colour, len(rgb))
	for i, channel := range channels {
		rgb[i], _ = strconv.ParseFloat(channel, 64)
	}
	switch r, g, b := rgb[0], rgb[1], rgb[2]; hue {
	case "red":
		return r > g && r > b
	case "orange", "brown", "yellow":
		return r > b && g > b
	case "green":
		return g > r && g > b
	case "grey":
		isClear := strings.HasSuffix(colour, ", 0)")
		return !isClear && min(r, g, b) < 255 && max(r, g, b)-min(r, g, b) < 64
	case "blue":
		return b > r
	default:
		return r > g && b > g
	}
}
