package probe

import (
	"context"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// Module is a script that only some calls need. A document gets it on first use, beside the probe, where the page cannot see it.
type Module struct {
	// load returns an expression for the module's place in the world, and a statement that fills it.
	load func() (place, install string)
}

// NewModule returns the file of that name in ts/modules.
func NewModule(name string) Module {
	return Module{sync.OnceValues(func() (place, install string) {
		bundle, err := built.ReadFile("built/" + name + ".js")
		if err != nil {
			panic("the probe has not been bundled: build with ./build.sh")
		}
		return ModuleOf(bundle).load()
	})}
}

// ModuleOf returns the module of a bundle that declares its exports as `bundle`.
func ModuleOf(bundle []byte) Module {
	place := fmt.Sprintf(`globalThis[Symbol.for("module %08x")]`, crc32.ChecksumIEEE(bundle))
	install := fmt.Sprintf("%s ??= (() => {%s\nreturn bundle})();", place, bundle)
	return Module{func() (string, string) { return place, install }}
}

// Call runs a function that the module exports, once, with the probe as its `this`. It decodes the result into a pointer, which may be nil.
func (m Module) Call(ctx context.Context, p *Probe, into any, function string, args ...any) error {
	const layout = "async function(key, args = []) { %s return %s && JSON.stringify(await this.once(key, () => %[2]s.%s.apply(this, args)) ?? null) }"
	trace.Note(ctx, "probe: "+function)
	place, install := m.load()
	key, values := &runtime.CallArgument{Value: wire.JSON(rand.Text())}, &runtime.CallArgument{Value: wire.JSON(args)}
	for _, first := range []string{"", install} {
		answer, err := p.invoke(ctx, fmt.Sprintf(layout, first, place, function), true, key, values)
		if err != nil {
			return err
		}
		var result string
		if err := wire.ParseJSON(answer.Value, &result); err != nil {
			return err
		}
		if result == "" {
			continue // the document does not have the module yet
		}
		if into == nil {
			return nil
		}
		return wire.ParseJSON([]byte(result), into)
	}
	return ErrGone
}

// OnNewDocument returns the command that has each later document of a top frame run one of the module's functions, before its own scripts.
func (m Module) OnNewDocument(top *Probe, function string) page.AddScriptToEvaluateOnNewDocumentParams {
	place, install := m.load()
	_, world := script()
	return page.AddScriptToEvaluateOnNewDocumentParams{
		Source: fmt.Sprintf("if (window === top) { %s %s.%s() }", install, place, function), WorldName: world + " " + string(top.frame),
	}
}

// OnNewDocumentWithProbe is OnNewDocument for a module that uses the probe.
func (m Module) OnNewDocumentWithProbe(top *Probe, function string) page.AddScriptToEvaluateOnNewDocumentParams {
	expression, _ := script()
	params := m.OnNewDocument(top, function)
	params.Source = fmt.Sprintf("if (window === top) { %s } %s", expression, params.Source)
	return params
}

// Bind gives the probe's world a function of that name, whose calls arrive as Runtime.bindingCalled. The page cannot reach it.
func (p *Probe) Bind(ctx context.Context, name string) error {
	_, world := script()
	params := runtime.AddBindingParams{Name: name, ExecutionContextName: world + " " + string(p.frame)}
	return p.session.Call(ctx, runtime.CommandAddBinding, params, nil)
}
