package playwright

import (
	"fmt"
	"strconv"
)

// dialog is one that the routine meets. Playwright's action does not end while one is open, so its answer is given ahead.
type dialog struct {
	variable   string
	says, text string // as code
	accept     bool
	answered   bool
}

// openDialog returns the one that no step has answered yet, or nil.
func (w *writer) openDialog() *dialog {
	if all := w.cause().dialogs; len(all) > 0 && !all[len(all)-1].answered {
		return all[len(all)-1]
	}
	return nil
}

// meetDialog returns the open dialog, or else the next one.
func (w *writer) meetDialog() *dialog {
	if open := w.openDialog(); open != nil {
		return open
	}
	cause := w.cause()
	d := &dialog{variable: fmt.Sprint("dialog", cause.number)}
	if cause.dialogs != nil {
		d.variable += fmt.Sprint("_", len(cause.dialogs)+1)
	}
	cause.dialogs = append(cause.dialogs, d)
	return d
}

func (w *writer) dialog(a arguments) {
	if a.Action == "get" && w.openDialog() == nil {
		w.report("null") // one that opens unexpected fails its step
		return
	}
	d := w.meetDialog()
	if a.Action == "get" {
		w.report("await " + d.variable)
		return
	}
	d.answered, d.accept = true, a.Action == "accept"
	if a.Text != nil {
		d.text = w.text(*a.Text)
	}
	w.await(d.variable)
}

// answerDialogs writes the listeners, now that the answers are known. A dialog that no step answers is dismissed.
func (w *writer) answerDialogs() {
	for _, s := range w.steps {
		for _, d := range s.dialogs {
			answer := object(member("says", d.says), member("accept", strconv.FormatBool(d.accept)), member("text", d.text))
			s.before = append(s.before, fmt.Sprintf("const %s = %s;", d.variable, w.call("answerDialog", "context", answer)))
		}
	}
}
