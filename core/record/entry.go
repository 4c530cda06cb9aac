package record

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/action"
	"pi-browser/core/action/keyboard"
	"pi-browser/core/page/dom"
	"pi-browser/core/routine/steplog"
)

// chordOf names the key of a message for press_key, or returns "".
func chordOf(h heard) string {
	key := h.Key
	if key == " " {
		key = "Space"
	}
	chord := strings.Join(append(slices.Clip(h.Modifiers), key), "+")
	if _, err := keyboard.ParseChord(chord, false); err != nil {
		return ""
	}
	return chord
}

func isPage(n *dom.Node) bool { return n.Tag == "body" || n.Tag == "html" }

// addKeys adds a step for the element that has the focus. With that as its target, it needs none of the steps that only moved the focus.
func (r *Recorder) addKeys(h heard, tool string, args Args) *step {
	n, described := h.element(), h.element()
	if h.Narrow {
		described = nil
		if earlier := frameIn(h.tab.whole, h.Frame); earlier != nil && earlier.Token == h.Token {
			described = earlier.Element(n.ID)
		}
	}
	if !isPage(n) && described != nil {
		args.Target = ownTarget
	}
	s := r.add(h.tab, tool, args, described)
	s.element = n
	if !isPage(n) && described == nil {
		s.Recipient = new(steplog.Recipient(n))
	}
	return s
}

func (r *Recorder) onKey(h heard) {
	n, chord := h.element(), chordOf(h)
	if n == nil {
		r.addGap(h.tab, Missed)
		return
	}
	previous := r.lastIn(h.tab)
	if !h.Narrow {
		r.takeAsOutcome(h)
	} else if previous != nil && previous.element == nil && h.Time <= previous.at.UnixMilli() {
		return // it is the browser's shortcut for that step, whose word came first
	}
	s := r.addKeys(h, "press_key", Args{Key: chord})
	leavesText := h.Key == "Tab" && previous != nil && previous.Args.Text != nil && isSame(previous.element, n)
	operates := !isPage(n) && (h.Key == "Enter" || h.Key == " ")
	s.doubtful = chord == "" || !leavesText && !operates
	if chord == "" {
		s.ifItDid = UnknownKey
	}
	r.settle(h.tab)
}

// onHandled takes in that the page has kept the latest key or right click for itself.
func (r *Recorder) onHandled(h heard) {
	if s := r.lastIn(h.tab); s != nil && (s.Tool == "press_key" || s.Args.Button == "right") {
		s.doubtful, s.handled = s.ifItDid != "", true
	}
}

// dropLeadUp removes the steps that only gave a field the focus or changed its value, since filling it does both.
func (r *Recorder) dropLeadUp(h heard, field *dom.Node, clicksToo bool) {
	if s := r.lastIn(h.tab); s != nil && h.ByKey && s.Tool == "press_key" {
		r.remove(s)
	}
	for s := r.lastIn(h.tab); s != nil && s.Outcome.To == s.From && s.Outcome.Dialog == ""; s = r.lastIn(h.tab) {
		isOwn := field != nil && isSame(s.element, field)
		tabs := strings.HasSuffix(s.Args.Key, "Tab") && !s.handled && !s.hasBrought(field)
		clicks := clicksToo && isOwn && (s.Tool == "click" || s.Tool == "double_click") && !s.hasBrought(field)
		if !tabs && !clicks && (!isOwn || field.Tag != "select" || s.Tool != "press_key") {
			return
		}
		r.remove(s)
	}
}

// hasBrought reports whether a field, which may be nil, could not be filled before the step.
func (s *step) hasBrought(field *dom.Node) bool {
	if field == nil || s.element == nil {
		return false
	}
	before := s.element.Doc.Element(field.ID)
	return s.element.Doc.Token == field.Doc.Token && (before == nil || before.Is(dom.Unrendered|dom.Disabled) || before.Has("readonly"))
}

// entryIn returns the latest step if it enters something in the element of a message, and otherwise nil.
func (r *Recorder) entryIn(h heard) *step {
	s := r.lastIn(h.tab)
	if s == nil || s.element == nil || s.element.ID != h.ID || s.element.Doc.Token != h.Token || s.Args.Text == nil && s.Args.Values == nil {
		return nil
	}
	return s
}

func (r *Recorder) onEdit(h heard) {
	field := h.element()
	filters := field != nil && action.IsDrawnSelect(field)
	if field != nil {
		r.dropLeadUp(h, field, !filters)
	}
	s := r.entryIn(h)
	switch {
	case s != nil:
	case field == nil && h.tab.field != nil && h.tab.field.ID == h.ID && h.tab.field.Doc.Token == h.Token: // a step came between, with no input
		s = r.add(h.tab, "fill", Args{Target: ownTarget}, h.tab.field)
	case field == nil:
		r.addGap(h.tab, Missed)
		return
	case filters && h.Text != "": // to fill it would choose an option, which the user does next
		if h.HadText {
			r.add(h.tab, "press_key", Args{Target: ownTarget, Key: "ControlOrMeta+a"}, field)
		}
		s = r.add(h.tab, "type", Args{Target: ownTarget}, field)
	default:
		s = r.add(h.tab, "fill", Args{Target: ownTarget}, field)
		h.Formatted = h.Formatted || h.HadText && field.Is(dom.Editable)
	}
	s.Args.Text, s.after, h.tab.field = &h.Text, wholeRead{}, s.element
	if h.Text == "" {
		s.Tool = "fill"
	}
	if h.Masked {
		target := s.Targets[ownTarget]
		target.Secret = cmp.Or(target.Secret, "password")
		s.Targets[ownTarget] = target
	}
	if h.Formatted {
		r.addGap(h.tab, WholeText)
	}
	r.settle(h.tab)
}

func (r *Recorder) onSelect(h heard) {
	field := h.element()
	if field == nil {
		r.addGap(h.tab, Missed)
		return
	}
	r.dropLeadUp(h, field, true)
	s := r.entryIn(h)
	if s == nil {
		s = r.add(h.tab, "locator", Args{Action: "selectOption", Target: ownTarget}, field)
	}
	s.Args.Values, s.after = append([]string{}, h.Options...), wholeRead{}
	r.settle(h.tab)
}

// onStroke records the keys themselves, for an editor whose text cannot be read.
func (r *Recorder) onStroke(h heard) {
	const longestTyped = 10_000 // as browser_type takes it
	field := h.element()
	if field == nil {
		r.addGap(h.tab, Missed)
		return
	}
	defer r.settle(h.tab)
	s, text := r.entryIn(h), h.Text
	if h.Key == "Enter" && len(h.Modifiers) == 0 {
		text = "\n"
	}
	switch {
	case utf8.RuneCountInString(text) > longestTyped:
		r.addGap(h.tab, Missed)
		return
	case s != nil && text != "" && len(*s.Args.Text)+len(text) <= longestTyped:
		*s.Args.Text += text
		return
	case s != nil && h.Key == "Backspace" && len(h.Modifiers) == 0 && len(*s.Args.Text) > 1 && !strings.HasSuffix(*s.Args.Text, "\n"):
		_, size := utf8.DecodeLastRuneInString(*s.Args.Text)
		*s.Args.Text = (*s.Args.Text)[:max(len(*s.Args.Text)-size, 0)]
		return
	case text == "" && chordOf(h) == "":
		r.addGap(h.tab, UnknownKey)
		return
	}
	// A click on the editor's text has only placed the caret.
	if click := r.lastIn(h.tab); click != nil && click.Tool == "click" && click.doubtful && click.isNear(h) {
		r.remove(click)
	}
	r.addGapOnce(h.tab, Caret)
	if text == "" {
		r.addKeys(h, "press_key", Args{Key: chordOf(h)})
	} else {
		r.addKeys(h, "type", Args{Text: &text})
	}
}

// isNear reports whether a click was within the widget whose hidden field a message is about.
func (s *step) isNear(h heard) bool {
	const levels = 3
	around := s.element.Doc.Element(h.ID)
	for level := 0; around != nil && around.Parent != nil && level < levels; level++ {
		around = around.Parent
	}
	return s.element.Doc.Token == h.Token && around != nil && around.Contains(s.element)
}

// onFiles makes an upload of the step that opened the chooser, if one did.
func (r *Recorder) onFiles(h heard) {
	const mostFiles = 100 // as browser_upload takes them
	target, opener := h.element(), r.lastIn(h.tab)
	if opener != nil && !h.Dropped && opener.element != nil && (opener.chooser || isSame(opener.element, target)) {
		target = opener.element
		r.remove(opener)
	}
	switch {
	case len(h.Names) == 0:
	case target == nil, h.Folder, len(h.Names) > mostFiles:
		r.addGap(h.tab, OtherFiles)
	default:
		r.add(h.tab, "upload", Args{Target: ownTarget, Files: h.Names}, target)
		r.settle(h.tab)
	}
}
