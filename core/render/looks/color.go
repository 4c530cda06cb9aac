package looks

import (
	"cmp"

	"pi-browser/core/page/dom"
)

// hue is the everyday name of a colour, or "" for white, grey and black.
type hue string

const (
	red    hue = "red"
	orange hue = "orange"
	brown  hue = "brown"
	yellow hue = "yellow"
	green  hue = "green"
	blue   hue = "blue"
	purple hue = "purple"
	grey   hue = "grey" // only for a badge that would else read as the end of the text before it, and for pale words
)

// How far apart a colour's channels must be for a person to call it a colour. Thin strokes need more than areas do.
const (
	paleFill = 14
	plainInk = 60
	// Around a field, even a pale red says that its value is wrong.
	paleBorder = 40
)

// signals reports whether a hue is one of a traffic light. Themes, selections and links mostly take the others.
func (h hue) signals() bool { return h != "" && h != blue && h != purple && h != grey }

func channels(c dom.RGBA) (r, g, b, alpha int) {
	return int(c >> 24), int(c >> 16 & 0xff), int(c >> 8 & 0xff), int(c & 0xff)
}

func fillHue(c dom.RGBA) hue { return hueOf(c, paleFill) }
func inkHue(c dom.RGBA) hue  { return hueOf(c, plainInk) }

func hueOf(c dom.RGBA, leastChroma int) hue {
	r, g, b, alpha := channels(c)
	high := max(r, g, b)
	chroma := high - min(r, g, b)
	const pale, leastWhenDark, darkestOrange = 200, 20, 150
	isGreyish := high < pale && (7*chroma < high || chroma < leastWhenDark) // only a pale colour shows with so little
	if chroma*alpha < leastChroma*0xff || isGreyish {
		return ""
	}
	var degrees int
	switch high {
	case r:
		degrees = (360 + 60*(g-b)/chroma) % 360
	case g:
		degrees = 120 + 60*(b-r)/chroma
	default:
		degrees = 240 + 60*(r-g)/chroma
	}
	switch {
	case degrees < 18 || degrees >= 335:
		return red
	case degrees < 50 && high < darkestOrange:
		return brown
	case degrees < 42:
		return orange
	case degrees < 70:
		return yellow
	case degrees < 170:
		return green
	case degrees < 255:
		return blue
	}
	return purple
}

// shadeOf names a colour that stands alone, where its hue would mislead. It returns "" for white and light grey.
func shadeOf(c dom.RGBA) string {
	const dull, black, dark, light = 60, 50, 160, 200
	r, g, b, alpha := channels(c)
	name, isDull := string(fillHue(c)), max(r, g, b)-min(r, g, b) < dull
	switch level := brightness(c); {
	case name != "" && isDull && level > light:
		return "pale " + name
	case name != "" && isDull:
		return "greyish " + name
	case name != "" || alpha < 0xff || level > dark:
		return name
	case level < black:
		return "black"
	}
	return string(grey)
}

// contrast returns how far an element's words are in brightness from what is behind them, up to 255.
func (p *page) contrast(n *dom.Node) int {
	isOpaque := func(around *dom.Node) bool { return around.Paint.Fill&0xff > 0x80 }
	behind := 0xff
	if isOpaque(n) {
		behind = brightness(n.Paint.Fill)
	} else if around := n.Ancestor(isOpaque); around != nil {
		behind = brightness(around.Paint.Fill)
	}
	ink := p.inkOf(n)
	difference := brightness(ink) - behind
	return max(difference, -difference) * int(ink&0xff) / 0xff
}

// fillBetween returns the innermost background from n up to an ancestor, or 0.
func fillBetween(n, outer *dom.Node) dom.RGBA {
	for ; n != outer.Parent; n = n.Parent {
		if n.Paint.Fill != 0 {
			return n.Paint.Fill
		}
	}
	return 0
}

func (p *page) hasGreyWords(n *dom.Node) bool {
	const weakContrast, white, black = 150, 245, 20
	ink := p.inkOf(n)
	if level := brightness(ink); ink&0xff == 0xff && (level > white || level < black) && inkHue(cmp.Or(n.Paint.Fill, backdrop(n))) != "" {
		return false // plain words on a strong colour
	}
	return isGreyInk(ink) && p.contrast(n) < weakContrast
}

// isGreyInk reports whether a colour is grey or nearly so, as slate is. A dark colour with too little chroma for a name may still be none.
func isGreyInk(c dom.RGBA) bool {
	const faintestTinge = 30
	r, g, b, _ := channels(c)
	chroma := max(r, g, b) - min(r, g, b)
	return inkHue(c) == "" && (chroma < faintestTinge || 3*chroma < max(r, g, b))
}

// isPale reports whether an element's words are in a grey that is fainter than pages use for what is merely less important.
func (p *page) isPale(n *dom.Node) bool {
	const faint, lightest, darkest = 90, 225, 60 // white or black words may lie on a picture, which is not known
	ink := p.inkOf(n)
	return n.Paint.Ink != 0 && inkHue(ink) == "" && brightness(ink) > darkest && brightness(ink) < lightest && p.contrast(n) < faint
}

func brightness(c dom.RGBA) int {
	r, g, b, _ := channels(c)
	return (3*r + 6*g + b) / 10
}

func brightnessOnWhite(c dom.RGBA) int { return 0xff - (0xff-brightness(c))*int(c&0xff)/0xff }
