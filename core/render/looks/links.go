package looks

import "pi-browser/core/page/dom"

// markLinks marks the links in a signal's colour on a page whose links are not, as a wiki shows those to missing pages and a monitor its warnings.
func (p *page) markLinks(controls []*dom.Node) {
	type place struct {
		parent *dom.Node
		class  string
	}
	placeOf := func(link *dom.Node) place {
		if class := link.Parent.Attr("class"); class != "" && link.Parent.Tag != "li" { // that of an item may say that it is the open one
			return place{class: class}
		}
		return place{parent: link.Parent}
	}
	links, huesAt, colored := map[hue][]*dom.Node{}, sets[place, hue]{}, 0
	for _, link := range controls {
		if link.Tag != "a" || link.Paint.Has(dom.Hovered) || link.Is(dom.Focused) {
			continue
		}
		if ink := inkHue(p.inkOf(p.writer(link))); ink != "" {
			links[ink] = append(links[ink], link)
			huesAt.add(placeOf(link), ink)
			colored++
		}
	}
	for ink, alike := range inPageOrder(links) {
		// A theme is less likely to be red than of another colour.
		isRare := 3*len(alike) <= colored || ink == red && 2*len(alike) <= colored
		for _, link := range alike {
			if ink.signals() && (isRare || len(huesAt[placeOf(link)]) > 1) && !isInlineCode(p.writer(link)) && (ink == red || link.Paint.Fill == 0) {
				p.tint(link, Tint{hue: ink})
			}
		}
	}
}

// markFramedImages marks the images whose border has a signal's colour, or one that others as wide lack.
func (p *page) markFramedImages(images []*dom.Node) {
	huesByWidth := sets[int32, hue]{}
	for _, n := range images {
		huesByWidth.add(n.Box.W, inkHue(n.Paint.Border))
	}
	for _, n := range images {
		color := inkHue(n.Paint.Border)
		if color == "" || n.Paint.Has(dom.Hovered) || !color.signals() && len(huesByWidth[n.Box.W]) == 1 {
			continue
		}
		if control := within(n, isControl); control != nil && !p.hasWords(control) {
			n = control
		}
		p.noteState(n, string(color)+" border")
	}
}
