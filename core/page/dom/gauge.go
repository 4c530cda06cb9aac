package dom

import "cmp"

// GaugeMax returns the value at which a progress bar or a meter is full, or "" if n is none, or says its value in words.
func (n *Node) GaugeMax() string {
	switch role := n.Attr("role"); {
	case n.Tag == "progress", n.Tag == "meter":
		return cmp.Or(n.Attr("max"), "1")
	case role != "progressbar" && role != "meter", n.Attr("aria-valuetext") != "", n.SeenText() != "":
		return ""
	}
	return cmp.Or(n.Attr("aria-valuemax"), "100")
}
