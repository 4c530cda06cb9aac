// Package probe runs a small script in an isolated world of a frame. The script
// reports facts about the page; what they mean is decided in Go.
package probe

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"golang.org/x/sync/errgroup"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

var (
	// ErrGone means that the probe's document has been replaced or removed.
	ErrGone = wire.Errorf(wire.StaleTab, "The page or its frame loaded another document during the call. Look at it, and try again.")
	// ErrDetached means that an element has left its document.
	ErrDetached = wire.Errorf(wire.NotFound, "The element left the page during the call. Look at the page, and try again.")
)

// Probe is the script in one document, for one attachment of the debugger. It is safe for concurrent use.
//
// It is addressed by object id. Context ids start again in each renderer
// process, so an old one can name a world of some other page.
type Probe struct {
	// Secrets, which may be nil, returns what finds the named secrets in the text that is read.
	Secrets func() mask.Finder

	session cdp.Session
	frame   cdp.FrameID
	world   runtime.ExecutionContextID
	objects atomic.Pointer[objects]

	// Closed roots that the markup shows but a search did not find, such as those within templates.
	unreachableRoots atomic.Int64
	rootsChecked     atomic.Int64 // when closed roots were last looked for, in Unix milliseconds; 0 if the page may have gained one since
	documentInPage   atomic.Pointer[runtime.RemoteObjectID]
	gone             atomic.Bool

	mu      sync.Mutex
	adopted map[cdp.BackendNodeID]dom.ID
}

// objects are the ids of the script and its document. They last until the session next rejoins its tab.
type objects struct {
	self, document runtime.RemoteObjectID
	rejoins        int
}

func (p *Probe) rejoins() int {
	if session, ok := p.session.(interface{ Rejoins() int }); ok {
		return session.Rejoins()
	}
	return 0
}

//go:embed all:built
var built embed.FS

// script is the probe as one expression, which build.sh bundles from ts/, and the name of the world that it lives in. A world outlives
// the debugger's attachment, and so do the ids kept there; its name holds a checksum, so that a newer core does not meet an older probe.
var script = sync.OnceValues(func() (expression, world string) {
	bundle, err := built.ReadFile("built/probe.js")
	if err != nil {
		panic("the probe has not been bundled: build with ./build.sh")
	}
	expression = fmt.Sprintf("globalThis.probe ??= (() => {%s\nreturn probe})(); probe.forgetPaint(); probe.watchInput(); probe", bundle)
	return expression, fmt.Sprintf("pi-browser %08x", crc32.ChecksumIEEE(bundle))
})

// Install starts the probe in the frame's document, or finds the one that is there.
func Install(ctx context.Context, session cdp.Session, frame cdp.FrameID) (*Probe, error) {
	_, name := script()
	// Frames that shared a world would share the objects for their nodes, each with the classes of whichever frame saw it first.
	name += " " + string(frame)
	world, err := cdp.Call(ctx, session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: name})
	if err != nil {
		return nil, classify(err)
	}
	p := &Probe{session: session, frame: frame, world: world.ExecutionContextID, adopted: map[cdp.BackendNodeID]dom.ID{}}
	p.objects.Store(&objects{rejoins: -1}) // not bound yet
	return p, p.onScript(ctx, func(runtime.RemoteObjectID) error { return nil })
}

// bind finds the script in its world, or starts it there.
func (p *Probe) bind(ctx context.Context) (*objects, error) {
	expression, _ := script()
	expression += fmt.Sprintf(".useChannel(%q); probe", channel())
	bound := &objects{rejoins: p.rejoins()}
	var group errgroup.Group
	for into, expression := range map[*runtime.RemoteObjectID]string{&bound.self: expression, &bound.document: "document"} {
		group.Go(wire.Recover(func() error {
			object, err := result(cdp.Call(ctx, p.session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, ContextID: p.world}))
			if err != nil {
				return err
			}
			*into = object.ObjectID
			return nil
		}))
	}
	if err := group.Wait(); err != nil {
		return bound, err
	}
	p.objects.Store(bound)
	p.documentInPage.Store(nil)
	// The first read wants it, and asks again if this fails.
	go func() {
		_ = wire.Recover(func() error { _, err := p.pageDocument(context.WithoutCancel(ctx)); return err })()
	}()
	return bound, nil
}

// call runs a function that ts/index.ts exports, exactly once. Arguments travel as values, never as source.
func call[T any](ctx context.Context, p *Probe, function string, args ...any) (T, error) {
	if function != "runInOrder" {
		trace.Note(ctx, "probe: "+function)
	}
	// Decoded in one pass, since a page's payload can be megabytes.
	var answer struct {
		Result struct {
			Value T `json:"value"`
		} `json:"result"`
		Thrown *runtime.ExceptionDetails `json:"exceptionDetails"`
	}
	// One array, because cdproto leaves out an argument that is "" or {}.
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: "function(key, args = []) { return this.once(key, () => this." + function + "(...args)) }",
		Arguments:           []*runtime.CallArgument{{Value: wire.JSON(rand.Text())}, {Value: wire.JSON(args)}},
		ReturnByValue:       new(true), AwaitPromise: new(true),
	}
	err := p.onScript(ctx, func(self runtime.RemoteObjectID) error {
		params.ObjectID, answer.Thrown = self, nil
		err := p.session.Call(ctx, runtime.CommandCallFunctionOn, params, &answer)
		return failure(err, answer.Thrown)
	})
	return answer.Result.Value, err
}

// do is call for a function that returns nothing.
func (p *Probe) do(ctx context.Context, function string, args ...any) error {
	_, err := call[wire.RawJSON](ctx, p, function, args...)
	return err
}

// invoke runs a function on the script, for arguments or a result that are remote objects.
// It may run twice, so it must change nothing that the page can see.
func (p *Probe) invoke(ctx context.Context, source string, byValue bool, args ...*runtime.CallArgument) (object *runtime.RemoteObject, err error) {
	err = p.onScript(ctx, func(self runtime.RemoteObjectID) error {
		returned, err := cdp.Call(ctx, p.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: source, ObjectID: self, Arguments: args, ReturnByValue: &byValue, AwaitPromise: new(true),
		})
		object, err = result(runtime.EvaluateResult(returned), err)
		return err
	})
	return object, err
}

// onScript passes the script's id to use. If the session broke meanwhile it does so again, whether or not the first use arrived.
func (p *Probe) onScript(ctx context.Context, use func(self runtime.RemoteObjectID) error) error {
	for {
		bound, err := p.tryOnScript(ctx, use)
		if err != nil && bound.rejoins != p.rejoins() {
			continue
		}
		if errors.Is(err, ErrGone) {
			p.gone.Store(true)
		}
		return err
	}
}

// withObjects runs work that holds remote objects from one command to the next, and again if a break has voided them.
func withObjects[T any](ctx context.Context, p *Probe, work func(context.Context) (T, error)) (value T, err error) {
	err = p.onScript(ctx, func(runtime.RemoteObjectID) (err error) {
		value, err = work(ctx)
		return err
	})
	return value, err
}

func (p *Probe) tryOnScript(ctx context.Context, use func(self runtime.RemoteObjectID) error) (bound *objects, err error) {
	if bound = p.objects.Load(); bound.rejoins != p.rejoins() {
		if bound, err = p.bind(ctx); err != nil {
			return bound, err
		}
	}
	return bound, use(bound.self)
}

// Gone reports whether a call has found that the probe's document is gone.
func (p *Probe) Gone() bool { return p.gone.Load() }

func result(returned runtime.EvaluateResult, err error) (*runtime.RemoteObject, error) {
	if err = failure(err, returned.ExceptionDetails); err != nil {
		return nil, err
	}
	return returned.Result, nil
}

// failure explains a command that was refused, or a script that threw.
func failure(refusal error, thrown *runtime.ExceptionDetails) error {
	if refusal != nil {
		return classify(refusal)
	} else if thrown == nil {
		return nil
	}
	if thrown.Exception != nil {
		return threw(thrown.Exception.Description)
	}
	return threw(thrown.Text)
}

func threw(description string) error {
	if strings.HasPrefix(description, "Error: pi-browser: detached") {
		return ErrDetached
	}
	return fmt.Errorf("the page probe failed: %s", description)
}

// What Chrome says when a command meets a document that has gone, or is going.
var goneMessages = []string{
	"Cannot find context", "Could not find object", "Execution context was destroyed", "Inspected target navigated",
	"No frame for given id", "Frame with the given id was not found", "Session with given id not found",
	"Promise was collected", "Not attached to an active page", "Cannot find default execution context",
}

func classify(err error) error {
	if slices.ContainsFunc(goneMessages, func(message string) bool { return strings.Contains(err.Error(), message) }) {
		return ErrGone
	}
	return err
}

// IsGone reports whether the browser refused a command because its document has gone.
func IsGone(err error) bool { return err != nil && errors.Is(classify(err), ErrGone) }
