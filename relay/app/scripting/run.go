// Package scripting runs JavaScript that calls the tools. It runs here and not in a page, so its variables outlive navigations.
package scripting

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"pi-browser/core/wire"
)

const (
	// MaxSource is the size of the largest script, in bytes.
	MaxSource = 1 << 20

	maxMemory    = 1 << 30
	maxCallDepth = 2000
	watchEvery   = 50 * time.Millisecond
	// Once stopped, a script gets this long to confirm it. It cannot inside a built-in function, such as a runaway regular expression.
	stopGrace = time.Second
)

// Script is a program, and its ways to the world.
type Script struct {
	Name, Source string
	Args         []string
	Limit        time.Duration
	Call         func(ctx context.Context, tool string, args wire.RawJSON) wire.Reply
	Log          func(line string)
}

type outcome struct {
	value wire.RawJSON
	err   error
}

// Run returns what the script returns, as JSON, or nil if that is nothing.
func (s Script) Run(ctx context.Context) (wire.RawJSON, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, s.Limit,
		wire.Errorf(wire.Timeout, "The script was stopped at its time limit of %v. What it had already done stays done.", s.Limit))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go watchMemory(ctx, stop)

	r := &running{Script: s, ctx: ctx, vm: goja.New()}
	r.vm.SetMaxCallStackSize(maxCallDepth)
	defer context.AfterFunc(ctx, func() { r.vm.Interrupt(nil) })()
	ended := make(chan outcome, 1)
	go func() {
		var o outcome
		o.err = wire.Recover(func() (err error) { o.value, err = r.run(); return err })()
		ended <- o
	}()
	select {
	case o := <-ended:
		if ctx.Err() == nil {
			return o.value, o.err
		}
	case <-ctx.Done():
		select {
		case <-ended:
		case <-time.After(stopGrace):
		}
	}
	return nil, context.Cause(ctx)
}

func watchMemory(ctx context.Context, stop context.CancelCauseFunc) {
	used := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for ; ctx.Err() == nil; time.Sleep(watchEvery) {
		if metrics.Read(used); used[0].Value.Uint64() > maxMemory {
			stop(wire.Errorf(wire.TooLarge, "The script was stopped at its memory limit of %d MiB.", maxMemory>>20))
		}
	}
}

// running belongs to the goroutine that runs the script.
type running struct {
	Script
	ctx      context.Context
	vm       *goja.Runtime
	replacer goja.Value
}

func (r *running) run() (value wire.RawJSON, err error) {
	program, err := r.compile()
	if err != nil {
		return nil, err
	}
	if err := r.defineGlobals(); err != nil {
		return nil, err
	}
	unhandled := map[*goja.Promise]bool{}
	r.vm.SetPromiseRejectionTracker(func(p *goja.Promise, operation goja.PromiseRejectionOperation) {
		if unhandled[p] = true; operation == goja.PromiseRejectionHandle {
			delete(unhandled, p)
		}
	})
	completion, err := r.vm.RunProgram(program)
	if _, tooDeep := errors.AsType[*goja.StackOverflowError](err); tooDeep {
		return nil, wire.Errorf(wire.ScriptError, "%s: calls nest more than %d deep.", r.Name, maxCallDepth)
	} else if err != nil {
		return nil, wire.Errorf(wire.ScriptError, "%v", err)
	}
	main, isPromise := completion.Export().(*goja.Promise)
	if !isPromise {
		return nil, wire.Errorf(wire.ScriptError, "%s closes a brace that it did not open.", r.Name)
	}
	if thrown := r.vm.Try(func() {
		if main.State() == goja.PromiseStateRejected {
			err = r.explain(main.Result())
			return
		}
		for p := range unhandled { // such as that of an async function that was not awaited
			err = r.explain(p.Result())
			return
		}
		if main.State() == goja.PromiseStatePending {
			err = wire.Errorf(wire.ScriptError, "%s awaits a promise that nothing can settle.", r.Name)
			return
		}
		value = r.toJSON(main.Result())
	}); thrown != nil {
		return nil, wire.Errorf(wire.ScriptError, "What %s returned or threw cannot be written out: %v", r.Name, thrown.Value())
	}
	return value, err
}

// compile makes the script the body of an async function, for await and return. Its lines keep their numbers.
func (r *running) compile() (*goja.Program, error) {
	source := r.Source
	if strings.TrimSpace(source) == "" {
		return nil, wire.Errorf(wire.InvalidArgument, "%s is empty.", r.Name)
	}
	if strings.HasPrefix(source, "#!") {
		source = "//" + source
	}
	tree, err := parser.ParseFile(nil, r.Name, "(async function () {"+source+"\n})()", 0, parser.WithDisableSourceMaps)
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		line, message := list[0].File.Position(list[0].Offset).Line, list[0].Message
		if last := strings.Count(source, "\n") + 1; line > last {
			line, message = last, "the script ends with something left open"
		}
		return nil, wire.Errorf(wire.ScriptError, "%s:%d: SyntaxError: %s. Nothing was run.", r.Name, line, message)
	}
	var program *goja.Program
	if err == nil {
		program, err = goja.CompileAST(tree, false)
	}
	if err != nil {
		return nil, wire.Errorf(wire.ScriptError, "%v. Nothing was run.", err)
	}
	return program, nil
}

// explain turns what was thrown into an error that names the line. A tool's failure keeps its code.
func (r *running) explain(thrown goja.Value) error {
	object, isObject := thrown.(*goja.Object)
	if !isObject || object.ClassName() != "Error" {
		return wire.Errorf(wire.ScriptError, "%s threw %s", r.Name, r.show(thrown))
	}
	place := r.Name
	if at := regexp.MustCompile(`(?m)^\tat .*?(` + regexp.QuoteMeta(r.Name) + `:\d+)`).FindStringSubmatch(fmt.Sprint(object.Get("stack"))); at != nil {
		place = at[1]
	}
	if object.Get("reply") != nil && object.Get("code") != nil {
		return wire.Errorf(wire.Code(object.Get("code").String()), "%s: %s", place, object.Get("message"))
	}
	return wire.Errorf(wire.ScriptError, "%s: %s", place, object)
}
