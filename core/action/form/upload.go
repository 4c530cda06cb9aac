package form

import (
	"context"
	"slices"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/element/aria"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// A click that may be on a drop zone is given this long to open a chooser.
const chooserBound = time.Second

// Files is local files on their way to a page.
type Files struct {
	List     []wire.FileInfo
	Source   port.Files
	Progress func(sent int64)
}

// Uploaded says how files reached the page.
type Uploaded struct {
	Element action.Element // has no Node for a chooser that was open
	Clicked bool
	Dropped bool
	Accept  string // the kinds of file that the input asks for
}

type uploader struct {
	*action.Actor
	local Files
	Uploaded

	staged *page.Frame  // where the files are ready
	probe  *probe.Probe // of that frame
	byPath bool         // the browser can read them itself
}

func isFileInput(n *dom.Node) bool { return n.InputType() == "file" }

// fileInputOf returns the file input that n is, labels or holds as its only one, or nil. Most are hidden.
func fileInputOf(n *dom.Node) *dom.Node {
	if input := action.Related(n, isFileInput); input != nil {
		return input
	}
	if within := slices.DeleteFunc(slices.Clone(n.Subtree()), func(inner *dom.Node) bool { return !isFileInput(inner) }); len(within) == 1 {
		return within[0]
	}
	return nil
}

// Upload gives files to a target: an input, what opens a chooser, or a drop zone. Without one it answers the open chooser.
func Upload(ctx context.Context, a *action.Actor, t *action.Target, local Files) (Uploaded, error) {
	u := &uploader{Actor: a, local: local}
	defer u.unstage()
	var err error
	if t == nil {
		err = u.answerChooser(ctx)
	} else {
		err = u.giveTo(ctx, *t)
	}
	if action.IsTransient(err) {
		err = wire.Errorf(wire.NotActionable, "The page replaced the input or its frame before the files were in it. Look at the page, and try again.")
	}
	return u.Uploaded, err
}

func (u *uploader) giveTo(ctx context.Context, t action.Target) (err error) {
	var input *dom.Node
	u.Element, err = u.WaitFor(ctx, t, func(e *action.Element) error {
		if input = fileInputOf(e.Node); input != nil && aria.Disabled(input) {
			return action.Unusable(*e, "disabled. Something else on the page has to be done first.")
		}
		return nil
	})
	switch e := u.Element; {
	case err != nil:
		return err
	case input != nil:
		found, err := e.Probe.FileInput(ctx, input.ID)
		if err != nil {
			return err
		}
		return u.fill(ctx, e.Frame, found)
	case action.IsTextField(e.Node) && e.Tag == "input", e.Tag == "select":
		return wire.Errorf(wire.InvalidArgument, "target is %s, which takes no files. Give a file input, a button that opens a chooser, or a drop zone.", e)
	}
	// Many pages swallow drops everywhere, so what looks clickable is clicked first, and a real button is never dropped on.
	ways := []func(context.Context, action.Target) (bool, error){u.drop, u.choose}
	if isButton(u.Element.Node) {
		ways = ways[1:]
	} else if u.Element.Is(dom.Pointer) || aria.Role(u.Element.Node) == "button" {
		slices.Reverse(ways)
	}
	for _, way := range ways {
		if done, err := way(ctx, t); done || err != nil {
			return err
		}
		if loading := u.Page.Loading(); loading.Pending != "" || loading.Document != u.Document {
			break
		}
		u.Deadline = time.Now().Add(chooserBound)
	}
	return wire.Errorf(wire.NotActionable, "%s was clicked, but it opened no file chooser and takes no dropped files, so nothing was uploaded. "+
		"Give the control that does, or the input itself, which may be hidden: input[type=file].", u.Element)
}

func isButton(n *dom.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Tag == "button" || n.Tag == "a" || n.Tag == "input" || aria.Role(n) == "menuitem" {
			return true
		}
	}
	return false
}

// choose clicks the target, and answers the chooser if that opens one.
func (u *uploader) choose(ctx context.Context, t action.Target) (bool, error) {
	if _, err := u.ClickStep(ctx, t, nil); err != nil {
		return false, err
	}
	u.Clicked = true
	deadline := time.Now().Add(chooserBound)
	if isButton(u.Element.Node) && u.Deadline.After(deadline) {
		deadline = u.Deadline // it may ask its server first
	}
	_, err := u.Page.Await(ctx, deadline, func() bool { return u.Page.Effects().FileChooser || u.Page.Loading().Document != u.Document })
	if err != nil || !u.Page.Effects().FileChooser {
		return false, err
	}
	return true, u.answerChooser(ctx)
}

func (u *uploader) answerChooser(ctx context.Context) error {
	chooser := u.Page.Chooser()
	switch {
	case chooser == nil:
		return wire.Errorf(wire.NotFound, "No file chooser is open. Give a target: a file input, a button that opens a chooser, or a drop zone.")
	case chooser.Input == 0:
		u.Page.ChooserAnswered()
		return wire.Errorf(wire.Unsupported, "The page asks for files through the File System Access API, which only the user can answer. "+
			"Try a drop zone, or browser_request_manual_handoff.")
	}
	p, err := chooser.Frame.Probe(ctx)
	if err != nil {
		return err
	}
	input, err := p.ChooserInput(ctx, chooser.Input)
	if err != nil {
		return err
	}
	return u.fill(ctx, chooser.Frame, input)
}

func (u *uploader) fill(ctx context.Context, frame *page.Frame, input probe.FileInput) error {
	switch {
	case input.Folder:
		return wire.Errorf(wire.Unsupported, "The input asks for a folder, and only files can be uploaded.")
	case len(u.local.List) > 1 && !input.Multiple:
		return wire.Errorf(wire.InvalidArgument, "files lists %d, but the input takes one, so nothing was uploaded.", len(u.local.List))
	}
	u.Accept = input.Accept
	if err := u.stage(ctx, frame); err != nil {
		return err
	}
	if err := u.Begin(ctx, frame); err != nil {
		return err
	}
	u.Page.ChooserAnswered()
	return u.handOver(ctx, func(ctx context.Context) error {
		if u.byPath {
			return u.probe.SetPaths(ctx, input, u.local.List) // whose events are the browser's own
		}
		return u.probe.GiveStaged(ctx, input)
	})
}

// handOver runs the step in which the page gets the files. It may answer with a dialog, or by submitting its form.
func (u *uploader) handOver(ctx context.Context, step func(context.Context) error) error {
	if err := u.Sleep(ctx, 0); err != nil {
		return err
	}
	if loading := u.Page.Loading(); loading.Pending != "" || loading.Document != u.Document {
		return probe.ErrGone
	}
	return action.UnlessInterrupted(u.WhileSameDocument(ctx, step))
}

// drop drops the files on the target, if the page takes them there.
func (u *uploader) drop(ctx context.Context, t action.Target) (bool, error) {
	began := time.Now()
	if err := u.stage(ctx, u.Element.Frame); err != nil {
		return false, err
	}
	u.Deadline = u.Deadline.Add(time.Since(began))
	e, _, err := u.Prepare(ctx, t, action.Actionability{Enabled: true, Stable: true})
	if err != nil {
		return false, err
	}
	aim, err := e.Probe.Aim(ctx, e.ID, false)
	if err != nil {
		return false, err
	}
	if len(aim.Points) == 0 || e.Frame != u.staged {
		return false, probe.ErrDetached
	}
	if err := u.Begin(ctx, e.Frame); err != nil {
		return false, err
	}
	refused := false
	err = u.handOver(ctx, func(ctx context.Context) error {
		taken, err := u.probe.DropStaged(ctx, aim.Points[0])
		refused = err == nil && !taken
		return err
	})
	// A page may take a drop only to keep the browser from opening the file.
	u.Dropped = err == nil && !refused
	if u.Dropped {
		u.Doubt("")
	}
	return u.Dropped, err
}

// stage gets the files ready in a frame, out of the page's sight, so that it is given all of them or none.
func (u *uploader) stage(ctx context.Context, frame *page.Frame) (err error) {
	if u.staged == frame {
		return nil
	}
	u.unstage()
	if u.probe, err = frame.Probe(ctx); err != nil {
		return err
	}
	u.staged = frame
	if !u.local.Source.Remote {
		if u.byPath, err = u.probe.StagePaths(ctx, u.local.List); u.byPath || err != nil && !port.Refused(err) {
			return err
		}
	}
	var sent int64
	for _, file := range u.local.List {
		for chunk, err := range u.local.Source.Chunks(ctx, file) {
			if err != nil {
				return err
			}
			if err := u.probe.StageChunk(ctx, chunk); err != nil {
				return err
			}
			sent += int64(len(chunk))
			u.local.Progress(sent)
		}
		if err := u.probe.StageFile(ctx, file); err != nil {
			return err
		}
	}
	return nil
}

func (u *uploader) unstage() {
	if u.staged != nil {
		u.probe.Unstage(u.staged.Session().Post)
		u.staged = nil
	}
}
