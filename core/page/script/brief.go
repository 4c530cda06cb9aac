package script

import (
	"cmp"
	"context"
	_ "embed" // for brief.js
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

//go:embed brief.js
var briefModule string

var _, briefFunction, _ = strings.Cut(briefModule, "export ")

// SpellOut asks the page what the objects in console messages hold. One that cannot be read keeps the text that it has.
func SpellOut(ctx context.Context, p *page.Page, messages []*journal.Message) {
	asked := map[*journal.Part]port.Await{}
	for _, m := range messages {
		for i, part := range m.Parts {
			if part.Object != "" {
				asked[&m.Parts[i]] = p.SessionOf(m.Child).Start(ctx, runtime.CommandCallFunctionOn, runtime.CallFunctionOnParams{
					ObjectID: runtime.RemoteObjectID(part.Object), FunctionDeclaration: briefFunction, ReturnByValue: new(true), Silent: new(true),
				})
			}
		}
	}
	for part, await := range asked {
		var returned runtime.CallFunctionOnResult
		var text string
		err := await(ctx, &returned)
		if err != nil && !port.Refused(err) {
			continue // a later read may ask again
		}
		part.Object = ""
		if err == nil && returned.ExceptionDetails == nil && wire.ParseJSON(returned.Result.Value, &text) == nil {
			part.Text = cmp.Or(text, part.Text)
		}
	}
}
