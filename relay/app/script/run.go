// Package script runs JavaScript that calls the tools. It runs here and not in a page, so its variables outlive navigations.
package script

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"pi-browser/core/call"
	"pi-browser/core/tools"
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
	var value wire.RawJSON
	run := wire.Recover(func() (err error) { value, err = r.run(); return err })
	ended := make(chan error, 1)
	go func() { ended <- run() }()
	select {
	case err := <-ended:
		if ctx.Err() == nil {
			return value, err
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
		metrics.Read(used)
		if used[0].Value.Uint64() > maxMemory {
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
		unhandled[p] = true
		if operation == goja.PromiseRejectionHandle {
			delete(unhandled, p)
		}
	})
	completion, err := r.vm.RunProgram(program)
	if _, tooDeep := errors.AsType[*goja.StackOverflowError](err); tooDeep {
		return nil, wire.Errorf(wire.ScriptError, "%s: calls nest more than %d deep.", r.Name, maxCallDepth)
	}
	if err != nil {
		return nil, wire.Errorf(wire.ScriptError, "%v", err)
	}
	main, isPromise := completion.Export().(*goja.Promise)
	if !isPromise {
		return nil, wire.Errorf(wire.ScriptError, "%s closes a brace that it did not open.", r.Name)
	}
	if thrown := r.vm.Try(func() { value, err = r.result(main, unhandled) }); thrown != nil {
		return nil, wire.Errorf(wire.ScriptError, "What %s returned or threw cannot be written out: %v", r.Name, thrown.Value())
	}
	return value, err
}

// result returns what the script's promise came to. It throws in the script if that cannot be written out.
func (r *running) result(main *goja.Promise, unhandled map[*goja.Promise]bool) (wire.RawJSON, error) {
	if main.State() == goja.PromiseStateRejected {
		return nil, r.explain(main.Result())
	}
	for p := range unhandled { // such as that of an async function that was not awaited
		return nil, r.explain(p.Result())
	}
	if main.State() == goja.PromiseStatePending {
		return nil, wire.Errorf(wire.ScriptError, "%s awaits a promise that nothing can settle.", r.Name)
	}
	return r.toJSON(main.Result()), nil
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
	if err != nil {
		return nil, wire.Errorf(wire.ScriptError, "%v. Nothing was run.", err)
	}
	program, err := goja.CompileAST(tree, false)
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

var wordBreak = regexp.MustCompile(`_[a-z]`)

// replacer writes what JSON would lose. A function's source is how it gets into a page.
const replacer = `(key, value) =>
	typeof value === "function" || value instanceof RegExp || value instanceof Error ? String(value) :
	value instanceof Map || value instanceof Set ? [...value] : value`

func (r *running) defineGlobals() (err error) {
	if r.replacer, err = r.vm.RunString(replacer); err != nil {
		return err
	}
	browser, console := r.vm.NewObject(), r.vm.NewObject()
	var errs []error
	for _, tool := range tools.Catalog() {
		name, call := strings.TrimPrefix(tool.Name, wire.ToolPrefix), r.vm.ToValue(r.caller(tool))
		camel := wordBreak.ReplaceAllStringFunc(name, func(found string) string { return strings.ToUpper(found[1:]) })
		errs = append(errs, browser.Set(name, call), browser.Set(camel, call))
	}
	for _, level := range []string{"log", "info", "warn", "error"} {
		errs = append(errs, console.Set(level, r.log))
	}
	return errors.Join(append(errs,
		r.vm.Set("browser", browser), r.vm.Set("console", console), r.vm.Set("args", r.fromJSON(wire.JSON(r.Args))),
		r.vm.Set("env", r.env), r.vm.Set("sleep", r.sleep))...)
}

// caller returns a tool as a function. It takes the arguments, or only the first of them, and throws if the call fails.
func (r *running) caller(tool call.Tool) func(goja.FunctionCall) goja.Value {
	return func(call goja.FunctionCall) goja.Value {
		if len(call.Arguments) > 1 {
			panic(r.vm.NewTypeError("%s takes one object of arguments", tool.Name))
		}
		args := r.toJSON(call.Argument(0))
		if properties := tool.Schema().Properties; args != nil && args.Kind() != '{' && args.Kind() != 'n' && len(properties) > 0 {
			args = wire.JSON(map[string]wire.RawJSON{properties[0].Name: args})
		}
		reply := r.Call(r.ctx, tool.Name, args)
		var data struct {
			Value wire.RawJSON `json:"value,omitzero"`
		}
		_ = wire.ParseJSON(reply.Data, &data) // only a read has one
		result := r.fromJSON(wire.JSON(struct {
			wire.Reply
			Value wire.RawJSON `json:"value,omitzero"`
		}{reply, data.Value}))
		if reply.OK {
			return result
		}
		failure, err := r.vm.New(r.vm.Get("Error"), r.vm.ToValue(strings.TrimPrefix(reply.Text, string(reply.Error.Code)+": ")))
		if err != nil {
			panic(err)
		}
		_, _ = failure.Set("code", string(reply.Error.Code)), failure.Set("reply", result) // a new Error takes any property
		panic(failure)
	}
}

func (r *running) log(call goja.FunctionCall) goja.Value {
	parts := make([]string, len(call.Arguments))
	for i, value := range call.Arguments {
		parts[i] = r.show(value)
	}
	r.Log(strings.Join(parts, " "))
	return goja.Undefined()
}

func (r *running) env(name string) goja.Value {
	if value, set := os.LookupEnv(name); set {
		return r.vm.ToValue(value)
	}
	return goja.Undefined()
}

func (r *running) sleep(milliseconds float64) {
	select {
	case <-time.After(time.Duration(min(milliseconds*float64(time.Millisecond), float64(2*r.Limit)))):
	case <-r.ctx.Done():
	}
}

func (r *running) show(value goja.Value) string {
	if object, isObject := value.(*goja.Object); isObject && object.ClassName() != "Error" {
		return string(r.toJSON(value))
	}
	return value.String()
}

// toJSON returns nil for undefined.
func (r *running) toJSON(value goja.Value) wire.RawJSON {
	text := r.callJSON("stringify", value, r.replacer)
	if goja.IsUndefined(text) {
		return nil
	}
	return wire.RawJSON(text.String())
}

func (r *running) fromJSON(text wire.RawJSON) goja.Value {
	return r.callJSON("parse", r.vm.ToValue(string(text)))
}

// callJSON throws in the script if the method does.
func (r *running) callJSON(method string, args ...goja.Value) goja.Value {
	function, _ := goja.AssertFunction(r.vm.Get("JSON").ToObject(r.vm).Get(method))
	result, err := function(goja.Undefined(), args...)
	if err != nil {
		panic(err)
	}
	return result
}
