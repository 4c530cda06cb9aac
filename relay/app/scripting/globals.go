package scripting

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/dop251/goja"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
)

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
		name, call := strings.TrimPrefix(tool.Name, "browser_"), r.vm.ToValue(r.caller(tool))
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
func (r *running) caller(tool tools.Tool) func(goja.FunctionCall) goja.Value {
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
