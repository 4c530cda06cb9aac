// Package pick lets the user point at elements of a page, describes those, and keeps them until an agent takes them.
package pick

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// Library names the bundle of ts/ among the host's files.
const Library = "picker.js"

// maxPicks is how many elements can be sent at once.
const maxPicks = 10

// ErrCancelled is the end of a picker that the user closed.
var ErrCancelled = wire.Errorf(wire.Cancelled, "The user closed the picker without picking anything.")

var errLost = wire.Errorf(wire.StaleTab, "The page took the picker away before anything was picked.")

// Options say how a picker looks.
type Options struct {
	Module probe.Module      // of the Library
	Prompt string            // an agent's words to the user, if any
	Texts  map[string]string // in the browser's language, or nil for English
}

// Picker is the picker in one page. It is not safe for concurrent use.
type Picker struct {
	page    *page.Page
	options Options
	top     *probe.Probe
	host    dom.ID // the element of the top frame that holds the picker

	current spot
	picked  []picked
	presses int
	marks   []outline
}

// spot is an element of a frame. Its id is 0 if there is none.
type spot struct {
	frame *page.Frame
	id    dom.ID
}

type picked struct {
	*Pick
	spot    spot
	presses []int // which of the notes are its own
}

func (p picked) takeNotes(notes []string) {
	var own []string
	for _, press := range p.presses {
		if press < len(notes) && notes[press] != "" {
			own = append(own, notes[press])
		}
	}
	p.Note = strings.Join(own, " ")
}

// input is what ts/glass.ts reports.
type input struct {
	Kind  string       `json:"kind"`
	At    *probe.Point `json:"at"`
	By    probe.Point  `json:"by"`
	Key   string       `json:"key"`
	Notes []string     `json:"notes"`
}

type outline struct {
	From  probe.Point `json:"from"`
	To    probe.Point `json:"to"`
	Label string      `json:"label"`
}

// Open shows the picker in a page that answers. Run must follow.
func Open(ctx context.Context, p *page.Page, options Options) (_ *Picker, err error) {
	k := &Picker{page: p, options: options, current: spot{frame: p.Main()}}
	if _, _, err := p.ReadAll(ctx, page.AroundView); err != nil { // finds the closed shadow roots
		return nil, err
	}
	if k.current.id, err = ask[dom.ID](ctx, k, k.current.frame, "first"); err != nil {
		return nil, err
	}
	if k.top, err = k.current.frame.Probe(ctx); err != nil {
		return nil, err
	}
	if err := options.Module.Call(ctx, k.top, &k.host, "open", options.Prompt, options.Texts, maxPicks); err != nil {
		return nil, err
	}
	if k.host == 0 {
		return nil, wire.Errorf(wire.Unsupported, "The page is sandboxed, so the picker cannot be shown in it.")
	}
	return k, nil
}

// ask runs a function of the module in a frame.
func ask[T any](ctx context.Context, k *Picker, frame *page.Frame, function string, args ...any) (answer T, err error) {
	p, err := frame.Probe(ctx)
	if err != nil {
		return answer, err
	}
	err = k.options.Module.Call(ctx, p, &answer, function, args...)
	return answer, err
}

func (k *Picker) tell(ctx context.Context, function string, args ...any) error {
	return k.options.Module.Call(ctx, k.top, nil, function, args...)
}

// Run follows the user until they send or cancel, and takes the picker away. It calls onPick for each element.
// If anything else ends it, what they had picked by then is kept.
func (k *Picker) Run(ctx context.Context, onPick func()) ([]*Pick, error) {
	const patience = 20 * time.Second
	err := k.follow(ctx, onPick)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	_ = k.tell(ctx, "close") // a picker that the core cannot reach closes by itself
	if errors.Is(err, ErrCancelled) || len(k.picked) == 0 {
		return nil, err
	}
	return k.withLocators(ctx), nil
}

func (k *Picker) follow(ctx context.Context, onPick func()) error {
	for {
		if err := k.draw(ctx); err != nil {
			return err
		}
		var in input
		if err := k.options.Module.Call(ctx, k.top, &in, "next"); err != nil {
			return err
		}
		for _, p := range k.picked {
			p.takeNotes(in.Notes)
		}
		switch {
		case in.Kind == "send" && len(k.picked) > 0:
			return nil
		case in.Kind == "send", in.Kind == "cancel":
			return ErrCancelled
		case in.Kind == "lost":
			return errLost
		case in.Kind == "pick":
			onPick()
		}
		// An element or a frame may go at any time. If the page itself has, drawing says so.
		if err := k.handle(ctx, in); err != nil && !errors.Is(err, probe.ErrDetached) && !errors.Is(err, probe.ErrGone) {
			return err
		}
	}
}

func (k *Picker) handle(ctx context.Context, in input) (err error) {
	if in.Kind == "pick" {
		k.presses++
	}
	if in.Kind != "hover" {
		defer k.measureMarks(ctx)
	}
	if in.At != nil {
		if k.current, err = k.at(ctx, *in.At); err != nil {
			return err
		}
	}
	switch {
	case in.Kind == "step":
		return k.step(ctx, in.Key)
	case k.current.id == 0:
	case in.Kind == "wheel":
		return k.scroll(ctx, in.By)
	case in.Kind == "pick":
		return k.pick(ctx)
	}
	return nil
}

// pick takes the current element. Picking it again, as a double click does, only adds to its note.
func (k *Picker) pick(ctx context.Context) error {
	if i := k.indexOfCurrent(); i >= 0 {
		k.picked[i].presses = append(k.picked[i].presses, k.presses-1)
		return nil
	}
	described, err := k.describe(ctx, k.current)
	if err != nil {
		return err
	}
	k.picked = append(k.picked, picked{described, k.current, []int{k.presses - 1}})
	return nil
}

func (k *Picker) indexOfCurrent() int {
	return slices.IndexFunc(k.picked, func(p picked) bool { return p.spot == k.current })
}

// measure returns where an element is in the page's viewport.
func (k *Picker) measure(ctx context.Context, s spot) (outline, error) {
	if s.id == 0 {
		return outline{}, probe.ErrDetached
	}
	o, err := ask[outline](ctx, k, s.frame, "outline", s.id)
	if err != nil {
		return o, err
	}
	toTop, err := s.frame.ToTop(ctx)
	if err != nil {
		return o, err
	}
	from, to := toTop(o.From), toTop(o.To)
	o.From, o.To = probe.Point{X: min(from.X, to.X), Y: min(from.Y, to.Y)}, probe.Point{X: max(from.X, to.X), Y: max(from.Y, to.Y)}
	return o, nil
}

func (k *Picker) measureMarks(ctx context.Context) {
	k.marks = nil
	for i, p := range k.picked {
		if mark, err := k.measure(ctx, p.spot); err == nil {
			mark.Label = strconv.Itoa(i + 1)
			k.marks = append(k.marks, mark)
		}
	}
}

func (k *Picker) draw(ctx context.Context) error {
	current, err := k.measure(ctx, k.current)
	if err != nil || k.indexOfCurrent() >= 0 {
		return k.tell(ctx, "draw", nil, k.marks)
	}
	return k.tell(ctx, "draw", current, k.marks)
}
