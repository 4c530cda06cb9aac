package probe

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/page/dom"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// FileInput is an input that takes files. One that a script made to open a chooser is in no document.
type FileInput struct {
	ID       dom.ID `json:"id"`
	Multiple bool   `json:"multiple"`
	Folder   bool   `json:"folder"`
	Accept   string `json:"accept"`

	object runtime.RemoteObjectID
}

// FileInput returns an element as a file input.
func (p *Probe) FileInput(ctx context.Context, id dom.ID) (FileInput, error) {
	element, err := p.object(ctx, id)
	if err != nil {
		return FileInput{}, err
	}
	return p.fileInput(ctx, element.ObjectID)
}

// ChooserInput returns the input that opened a file chooser.
func (p *Probe) ChooserInput(ctx context.Context, node cdp.BackendNodeID) (FileInput, error) {
	resolved, err := cdp.Call(ctx, p.session, cdpdom.ResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: p.world})
	if port.Refused(err) {
		return FileInput{}, ErrDetached
	} else if err != nil {
		return FileInput{}, err
	}
	return p.fileInput(ctx, resolved.Object.ObjectID)
}

func (p *Probe) fileInput(ctx context.Context, object runtime.RemoteObjectID) (FileInput, error) {
	input := FileInput{object: object}
	facts, err := p.invoke(ctx, "function(input) { return this.fileInputFacts(input) }", true, &runtime.CallArgument{ObjectID: object})
	if err != nil {
		return input, err
	}
	err = wire.ParseJSON(facts.Value, &input)
	return input, err
}

// SetPaths has the browser itself put files in an input, as its chooser would. It refuses an extension without access to file URLs.
func (p *Probe) SetPaths(ctx context.Context, input FileInput, files []wire.FileInfo) error {
	params := cdpdom.SetFileInputFilesParams{ObjectID: input.object}
	for _, file := range files {
		params.Files = append(params.Files, file.Path)
	}
	return p.session.Call(ctx, cdpdom.CommandSetFileInputFiles, params, nil)
}

// StagePaths has the browser read files where the page cannot see them, and reports whether it could.
// One in a sandbox, or on another file system, takes any path and finds an empty file.
func (p *Probe) StagePaths(ctx context.Context, files []wire.FileInfo) (bool, error) {
	scratch, err := p.invoke(ctx, "function() { return this.scratchInput() }", false)
	if err != nil {
		return false, err
	}
	if err = p.SetPaths(ctx, FileInput{object: scratch.ObjectID}, files); err != nil {
		return false, err
	}
	var sizes []int64
	for _, file := range files {
		sizes = append(sizes, file.Size)
	}
	same, err := p.invoke(ctx, "function(input, sizes) { return this.stageFrom(input, sizes) }", true,
		&runtime.CallArgument{ObjectID: scratch.ObjectID}, &runtime.CallArgument{Value: wire.JSON(sizes)})
	return err == nil && string(same.Value) == "true", err
}

// StageChunk adds bytes to the next file.
func (p *Probe) StageChunk(ctx context.Context, chunk []byte) error {
	return p.do(ctx, "stageChunk", chunk)
}

// StageFile makes a file of the chunks so far.
func (p *Probe) StageFile(ctx context.Context, file wire.FileInfo) error {
	return p.do(ctx, "stageFile", file.Name, file.Type, file.Modified)
}

// Unstage drops the staged files.
func (p *Probe) Unstage(post Post) { p.post(post, "this.unstage()") }

// GiveStaged puts the staged files in an input, and tells the page.
func (p *Probe) GiveStaged(ctx context.Context, input FileInput) error {
	return p.do(ctx, "giveStaged", input.ID)
}

// DropStaged drops the staged files at a point, and reports whether the page takes files there.
func (p *Probe) DropStaged(ctx context.Context, at Point) (bool, error) {
	return call[bool](ctx, p, "dropStaged", at)
}
