package dom

// Paint is how an element is drawn. It is known only in a read that is not narrowed, and only where it may matter.
type Paint struct {
	Ink    RGBA // of its own words, or of the icon that it is; 0 for the page's usual colour
	Fill   RGBA // its own background
	Border RGBA // unless that is grey
	Traits Traits
}

// RGBA is a colour, with red in the highest byte.
type RGBA uint32

// Traits are yes-or-no facts about paint.
type Traits uint16

// In the order of the probe's paint.ts.
const (
	Bold      Traits = 1 << iota // its own words, if it has a class or lies within a row, a list's item or a link
	Italic                       // its own words
	Faint                        // it is half transparent
	Padded                       // it is inline, and its background reaches well past its text
	Hovered                      // the pointer is over it, so its paint may be passing
	Pictured                     // CSS draws a picture or an icon in it
	Edged                        // a line runs under or beside it; known only where its class may call it the current one
	Tiled                        // a picture from a file repeats all over its background, as a watermark does
	Inert                        // a link, a button or a fixed part of an editor, whose style refuses the pointer
	Spinning                     // it turns without end
	Squiggled                    // a wavy line runs under its words
	OwnInk                       // its style attribute sets its colour, which the pointer and the focus then leave alone
)

// Has reports whether the paint has any of the traits.
func (p Paint) Has(traits Traits) bool { return p.Traits&traits != 0 }

// IsOrnament reports whether n is a field that only carries a picture, with a character that stands in for it where pictures are off.
func (n *Node) IsOrnament() bool {
	return n.Tag == "input" && n.Attr("role") == "presentation" && n.Has("readonly") && n.Attr("tabindex") == "-1"
}

// IsPictureSized reports whether an element is too large to be an icon, a logo or a rule.
func (n *Node) IsPictureSized() bool { return n.Box.W >= 200 && n.Box.H >= 100 }

// IsUndescribedStrip reports whether n is a wide image that the page neither describes nor calls a decoration. Such a one may be a line of text.
func (n *Node) IsUndescribedStrip() bool {
	return n.Tag == "img" && n.Box.W >= 200 && n.Box.H >= 48 && !n.Has("alt")
}

// IsLargeImage reports whether n is an image too large to pass over, even where the page calls it a decoration.
func (n *Node) IsLargeImage() bool { return n.Tag == "img" && n.Box.W >= 300 && n.Box.H >= 100 }
