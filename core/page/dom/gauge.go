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

// IsTuckedRange reports whether n is a range input in a box of one pixel, which only takes the keys for a drawn thumb.
func (n *Node) IsTuckedRange() bool { return n.InputType() == "range" && n.Parent.Box.W == 1 }
