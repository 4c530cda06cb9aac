package page

import "github.com/chromedp/cdproto/page"

// Measurement is a recording of performance that is under way. The browser ends it with the attachment.
type Measurement struct {
	Began  float64               // by the page's clock, in milliseconds since 1970
	Script page.ScriptIdentifier // which observes later documents
	// NoTrace is why the browser is not tracing, or nil.
	NoTrace error
}
