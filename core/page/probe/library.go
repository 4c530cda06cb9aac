package probe

import (
	"context"
	"fmt"
	"hash/crc32"

	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/wire"
)

// Library is a bundle that has been loaded beside the probe, where the page cannot see it.
type Library struct {
	probe *Probe
	key   *runtime.CallArgument
}

// Load runs a bundle that declares its exports as `library`, unless the document has it already.
func (p *Probe) Load(ctx context.Context, bundle []byte) (Library, error) {
	l := Library{p, &runtime.CallArgument{Value: wire.JSON(fmt.Sprintf("library %08x", crc32.ChecksumIEEE(bundle)))}}
	loaded, err := p.invoke(ctx, "function(key) { return key in this }", true, l.key)
	if err != nil || string(loaded.Value) == "true" {
		return l, err
	}
	_, err = p.invoke(ctx, "function(key) {"+string(bundle)+"\nthis[key] = library }", true, l.key)
	return l, err
}

// Call runs a function that the library exports, and decodes its result. It may run twice, so it must change nothing that the page can see.
func (l Library) Call(ctx context.Context, into any, function string, args ...any) error {
	source := "function(key, args = []) { return this[key]." + function + "(...args) }"
	returned, err := l.probe.invoke(ctx, source, true, l.key, &runtime.CallArgument{Value: wire.JSON(args)})
	if err != nil {
		return err
	}
	return wire.ParseJSON(returned.Value, into)
}
