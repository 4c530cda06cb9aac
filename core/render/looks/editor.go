package looks

import (
	"slices"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
)

// markEditorLines marks the lines of an editor that have a diff's red or green, or a wavy line. It draws those in other layers than its text.
func (p *page) markEditorLines(lines *dom.Node) {
	behind := map[int32][]*dom.Node{} // by their top
	for _, layer := range lines.OtherLayers() {
		for _, n := range layer.Subtree() {
			if !p.hasWords(n) && (isDiffHue(n) || n.Paint.Has(dom.Squiggled)) {
				behind[n.Box.Y] = append(behind[n.Box.Y], n)
			}
		}
	}
	for _, line := range lines.InReadingOrder() {
		if !p.hasWords(line) {
			continue
		}
		for _, drawn := range append(behind[line.Box.Y], line) {
			if drawn != line && drawn.Paint.Has(dom.Squiggled) {
				p.markWordsOver(drawn, line)
			} else if isDiffHue(drawn) && 2*drawn.Box.W > lines.Box.W {
				p.tint(line, Tint{fillHue(drawn.Paint.Fill), true})
			}
		}
	}
}

// markWordsOver names the words that a wavy line runs under. All letters of an editor are equally wide.
func (p *page) markWordsOver(wave, line *dom.Node) {
	holdsSecret := slices.ContainsFunc(line.Subtree(), func(n *dom.Node) bool { return n.Is(dom.HoldsSecret) })
	if text := line.SeenText(); holdsSecret || mask.Prose(text) != text {
		p.note(line, "wavy line") // a part of a secret would not be masked
		return
	}
	var words []rune
	for _, text := range line.Subtree() {
		box, letters := text.Parent.Box, []rune(text.Text)
		for i, letter := range letters {
			middle := box.X + box.W*int32(2*i+1)/int32(2*len(letters))
			if middle > wave.Box.X && middle < wave.Box.X+wave.Box.W {
				words = append(words, letter)
			}
		}
	}
	p.noteSquiggle(line, dom.Squash(string(words)))
}
