package dom

// Flags are yes-or-no facts about a node.
type Flags uint64

// Facts that the probe reports about an element, in the order of its flags.ts.
const (
	Unrendered   Flags = 1 << iota // it or an ancestor is not displayed; no other style fact is known
	Invisible                      // visibility hides it
	Transparent                    // it or an ancestor has no opacity
	Illegible                      // its own text has no size or no contrast, or is indented away
	Block                          // it starts a new line
	InlineBox                      // inline-block and the like
	Boxless                        // display: contents
	Preformatted                   // line breaks in its text are kept
	ClipsX                         // it cuts off what overflows sideways
	ClipsY
	ScrollsX // a person can scroll it sideways
	ScrollsY
	ClippedAway // clip or clip-path leaves nothing of it
	Positioned
	Absolute
	Fixed
	Pointer  // the cursor over it is a hand
	Disabled // matches :disabled
	Checked
	Indeterminate
	Selected
	Focused
	Editable // part of an editing host, or one itself
	Modal    // a dialog that makes the rest of the page inert
	Secret   // a field that masks its value
	Filled   // a Secret field that is not empty
	Folded   // it hides its own text, as closed details do
	Partial  // a narrowed read left out some of its children

	KeepsSpaces // runs of spaces in its text are kept too
	OnHover     // it is hidden until the pointer is over something near it
	ListItem
	Grip // the cursor over it offers to move it
)

// Facts that are worked out after the read. Text nodes have Seen, and their parent's Unrendered and Invisible.
const (
	Seen        Flags = 1 << (32 + iota) // a person can see it, if need be after scrolling
	InView                               // Seen without scrolling
	Pinned                               // it or an ancestor is Fixed
	Listens                              // it has a listener for clicks
	Generated                            // text that CSS draws, as ::before or ::after
	Skipped                              // an empty text node, in the place of elements that were too far from the view to be read
	Struck                               // it is marked as deleted, or a line runs through it
	Inserted                             // it is marked as added
	HoldsSecret                          // a text node with a known secret, or with the marks of package mask
)
