package probe

import (
	"context"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// Module is a file of ts/modules: a part of the script that only some calls need, and that a document gets on first use.
type Module struct {
	// load returns an expression for the module's place in the world, and a statement that fills it.
	load func() (place, install string)
}

// NewModule returns the module of that name.
func NewModule(name string) Module {
	return Module{sync.OnceValues(func() (place, install string) {
		bundle, err := built.ReadFile("built/" + name + ".js")
		if err != nil {
			panic("the probe has not been bundled: build with ./build.sh")
		}
		place = fmt.Sprintf(`globalThis[Symbol.for("%s %08x")]`, name, crc32.ChecksumIEEE(bundle))
		return place, fmt.Sprintf("%s ??= (() => {%s\nreturn bundle})();", place, bundle)
	})}
}

// Call runs a function that the module exports, with the probe as its `this`, and decodes the result into a pointer, which may be nil.
// The function may run twice.
func (m Module) Call(ctx context.Context, p *Probe, into any, function string, args ...any) error {
	trace.Note(ctx, "probe: "+function)
	place, install := m.load()
	for _, first := range []string{"", install} {
		source := fmt.Sprintf("async function(args = []) { %s return %s && JSON.stringify(await %[2]s.%s.apply(this, args) ?? null) }", first, place, function)
		answer, err := p.invoke(ctx, source, true, &runtime.CallArgument{Value: wire.JSON(args)})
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
