package locator

import "slices"

// WithHidden returns the locator with its last step also finding hidden elements, or nil if that would find no more.
func (l *Locator) WithHidden() *Locator {
	last, ok := l.steps[len(l.steps)-1].(find)
	role, byRole := last.test.(withRole)
	if !ok || !byRole || role.includeHidden {
		return nil
	}
	role.includeHidden = true
	last.test = role
	return &Locator{append(slices.Clone(l.steps[:len(l.steps)-1]), last)}
}

// Scope returns the locator for what its last step searches within, or nil if that is a whole document.
func (l *Locator) Scope() *Locator {
	before := l.steps[:len(l.steps)-1]
	switch l.steps[len(before)].(type) {
	case find, query:
		if len(before) > 0 && !endsInFrame(before) {
			return &Locator{before}
		}
	}
	return nil
}
