// Package routine saves what a session has done as a file, and runs that file again.
// A routine is a batch with durable targets, named inputs and an expected outcome for each step.
package routine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pi-browser/core/call"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// Version is that of the files which are written.
const Version = 1

// MaxFile is the size of the largest file, in bytes.
const MaxFile = 2 << 20

// maxTabs is one more than the highest number of a tab.
const maxTabs = 101

// Routine is the content of a file. Most of its texts are templates; see Split.
type Routine struct {
	Version int     `json:"version" arg:"required" range:"1 1"`
	Inputs  []Input `json:"inputs,omitempty" range:"0 200"`
	Steps   []Step  `json:"steps" arg:"required" range:"1 500"`
}

// Input is a value that each run is given.
type Input struct {
	Name    string `json:"name" arg:"required"`
	Kind    string `json:"kind,omitempty" enum:"secret file"` // empty for plain text
	Example string `json:"example,omitempty"`                 // what it was when the routine was saved; never a default
}

// The kinds of input.
const (
	SecretInput = "secret" // it is never written or shown
	FileInput   = "file"   // the path of a local file
)

// Step is one call.
type Step struct {
	Tool string `json:"tool" arg:"required"`
	// Tab counts the routine's tabs in the order that they open. The first is 0.
	Tab    int          `json:"tab,omitzero" range:"0 100"`
	Args   wire.RawJSON `json:"args,omitzero"`
	Needs  Needs        `json:"needs,omitzero"`
	Expect Expect       `json:"expect,omitzero"`
	// MayBeRefused lets a server refuse a request that writes, as one did when the step was saved.
	MayBeRefused bool `json:"mayBeRefused,omitzero"`
}

// Needs must hold before a step, where its arguments alone could mean the wrong element.
type Needs struct {
	// Focus is a pattern for the element that gets a step's keys, such as textbox "Title".
	Focus    string     `json:"focus,omitempty"`
	Elements []Elements `json:"elements,omitempty" range:"0 10"`
}

// Elements says what a locator must find.
type Elements struct {
	Target string `json:"target" arg:"required"`
	Count  int    `json:"count" arg:"required"`
	// Looks is a pattern for how replies describe the one match, such as button [icon=trash].
	Looks string `json:"looks,omitempty"`
}

// Expect is what must come of a step. Its texts are patterns; see Pattern.
type Expect struct {
	Loads    bool       `json:"loads,omitzero"`               // the tab shows a new document
	URL      string     `json:"url,omitempty"`                // without its query, and its fragment unless that is a route
	Shows    []string   `json:"shows,omitempty" range:"0 10"` // each is the whole text, or the name, of an element that shows
	Gone     []string   `json:"gone,omitempty" range:"0 10"`  // none is
	Elements []Elements `json:"elements,omitempty" range:"0 10"`
	Changes  bool       `json:"changes,omitzero"`             // the page's texts, or their order, are other than before
	Dialog   string     `json:"dialog,omitempty"`             // the kind and message of an open one, as in "confirm: Delete it?"
	Popup    int        `json:"popup,omitzero" range:"0 100"` // a tab opens, which later steps know by this number
	Download bool       `json:"download,omitzero"`            // a file arrives
	Closes   bool       `json:"closes,omitzero"`              // the tab closes
}

// Parse reads a file, and checks all that can be checked without its inputs.
func Parse(data []byte) (*Routine, error) {
	if len(data) > MaxFile {
		return nil, wire.Errorf(wire.TooLarge, "The routine takes %d bytes; the limit is %d.", len(data), MaxFile)
	}
	r, err := schema.DecodeFile[Routine](data, Version)
	if err = cmp.Or(err, r.check()); err != nil {
		return nil, wire.Errorf(wire.InvalidArgument, "The routine cannot be used, so nothing was done: %s.", strings.TrimSuffix(err.Error(), "."))
	}
	return &r, nil
}

// File returns the routine as it is saved.
func (r *Routine) File() []byte {
	text := wire.JSON(r)
	_ = text.Indent() // it has just been encoded
	return append(text, '\n')
}

var inputName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + namePattern + `$`) })

// CheckName fails unless an input can have that name.
func CheckName(name string) error {
	if !inputName().MatchString(name) {
		return wire.Errorf(wire.InvalidArgument, "%s is no name for an input. Use up to 60 letters, digits, _ and -, and start with a letter.",
			quote.String(name, 80))
	}
	return nil
}

func (r *Routine) check() error {
	samples := Values{}
	for _, input := range r.Inputs {
		if err := CheckName(input.Name); err != nil {
			return err
		}
		if _, twice := samples[input.Name]; twice {
			return fmt.Errorf("it has two inputs named %s", input.Name)
		}
		samples[input.Name] = "https://example.com" // fits wherever an input can stand
	}
	opened := []int{0}
	for i, s := range r.Steps {
		if s.Opens() {
			opened = append(opened, s.Tab)
		}
		if !slices.Contains(opened, s.Tab) {
			return fmt.Errorf("step %d is for tab %d, which no earlier step opens", i+1, s.Tab)
		}
		opened = append(opened, s.Expect.Popup)
		if _, err := r.bind(s, samples); err != nil {
			return fmt.Errorf("step %d (%s): %w", i+1, quote.Line(quote.Cut(s.Tool, 40)), err)
		}
	}
	return nil
}

// Name returns the step's tool without the prefix.
func (s Step) Name() string { return strings.TrimPrefix(s.Tool, call.Prefix) }

// Opens reports whether the step opens its tab.
func (s Step) Opens() bool { return s.Name() == "new_tab" }

// Input returns the input of that name, or nil.
func (r *Routine) Input(name string) *Input {
	if i := slices.IndexFunc(r.Inputs, func(input Input) bool { return input.Name == name }); i >= 0 {
		return &r.Inputs[i]
	}
	return nil
}

// String sums a step up in a line.
func (s Step) String() string {
	words := []string{s.Name()}
	if request, err := call.Parse(s.Tool, s.Args); err == nil {
		request.Tool.Schema().Rewrite(request.Args, func(t schema.Text) string {
			if t.Meaning == schema.Target || t.Meaning == schema.Address || t.Name == "action" {
				words = append(words, quote.Line(strings.ReplaceAll(t.Value, ", exact: true", "")))
			} else {
				words = append(words, quote.String(t.Value, 60))
			}
			return t.Value
		})
	}
	var outcomes []string
	if s.Expect.Loads && s.Expect.Shows == nil && s.Expect.Gone == nil && s.Expect.Elements == nil {
		outcomes = append(outcomes, "only that a page loads")
	}
	for _, text := range s.Expect.Shows {
		outcomes = append(outcomes, "shows "+quote.String(text, 60))
	}
	for _, text := range s.Expect.Gone {
		outcomes = append(outcomes, quote.String(text, 60)+" goes")
	}
	if s.Expect.Changes {
		outcomes = append(outcomes, "the page changes")
	}
	if s.Expect.Elements != nil {
		outcomes = append(outcomes, "its row is as entered")
	}
	if outcomes != nil {
		words = append(words, "→", strings.Join(outcomes, ", "))
	}
	return strings.Join(words, " ")
}
