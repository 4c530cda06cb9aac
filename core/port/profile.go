package port

import "context"

// The capabilities of a host that reaches what belongs to the user and to no tab.
const (
	CanClipboard = "clipboard"
	CanHistory   = "history"
)

// Clipboard is the system clipboard's content, in each form that it has.
type Clipboard struct {
	Text string `json:"text,omitempty"`
	HTML string `json:"html,omitempty"`
	PNG  []byte `json:"png,omitempty"`
}

// ReadClipboard needs no focus.
func (p *Port) ReadClipboard(ctx context.Context) (content Clipboard, err error) {
	err = p.request(ctx, operation("clipboard.read", Params{}), &content)
	return content, err
}

// WriteClipboard replaces what the clipboard holds. A PNG goes alone.
func (p *Port) WriteClipboard(ctx context.Context, content Clipboard) error {
	return p.request(ctx, operation("clipboard.write", content), nil)
}

// HistoryQuery asks for pages that have the words and were visited from From until before To.
// The core knows no time zone, so those are ISO 8601 text, which without a zone means the browser's.
type HistoryQuery struct {
	Words string `json:"words"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
	Limit int    `json:"limit"`
}

// Visit is the latest visit to a page within the time asked for.
type Visit struct {
	Title  string `json:"title"`
	URL    string `json:"url"`
	Time   int64  `json:"time"`   // in Unix milliseconds
	Offset int    `json:"offset"` // of the browser's time zone then, in minutes east
}

// History searches the browser's history.
func (p *Port) History(ctx context.Context, query HistoryQuery) (visits []Visit, err error) {
	err = p.request(ctx, operation("history.search", query), &visits)
	return visits, err
}
