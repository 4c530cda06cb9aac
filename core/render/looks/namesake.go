package looks

import (
	"strings"

	"pi-browser/core/page/dom"
)

// groupIcons sorts icons by a name, and leaves out those that have none.
func groupIcons(signs []*dom.Node, nameOf func(*dom.Node) string) map[string][]*dom.Node {
	groups := map[string][]*dom.Node{}
	for _, n := range signs {
		if name := nameOf(n); name != "" && isIcon(n) {
			groups[name] = append(groups[name], n)
		}
	}
	return groups
}

// markNamesakes adds the look of icons that have the same tooltip and yet differ, as a star that is set and one that is not.
func (p *page) markNamesakes(signs []*dom.Node) {
	for _, group := range groupIcons(signs, tooltipOf) {
		if !varies(group, iconName) {
			continue
		}
		for _, n := range group {
			p.markLook(n)
		}
	}
}

// markLitIcons marks the icons in a signal's colour, where the same icon is grey above or below them. The pointer alone may colour one.
func (p *page) markLitIcons(signs []*dom.Node) {
	for _, group := range groupIcons(signs, iconName) {
		greyAt, resting := map[int32]bool{}, map[hue]bool{}
		for _, n := range group {
			color := inkHue(n.Paint.Ink)
			greyAt[n.Box.X] = greyAt[n.Box.X] || color == ""
			resting[color] = resting[color] || !n.Paint.Has(dom.Hovered)
		}
		for _, n := range group {
			if color := inkHue(n.Paint.Ink); color.signals() && resting[color] && greyAt[n.Box.X] {
				p.markLook(n)
			}
		}
	}
}

// markLook marks an icon, or the control that shows nothing else.
func (p *page) markLook(icon *dom.Node) {
	bearer := within(icon, isOperated)
	if bearer == nil || p.hasWords(bearer) {
		bearer = icon
	}
	if look := describeLook(icon); !strings.Contains(p.notes[bearer], look) && p.states[bearer] == "" {
		p.noteState(bearer, look)
	}
}
