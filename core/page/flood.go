package page

import (
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/journal"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Merely receiving a flood of messages holds up every other tab, so their source is turned off.
// It is turned on again at the next read or the next document, and the browser then replays its latest.

// watchForFlood takes in each of the tab's events. The lock must not be held.
func (p *Page) watchForFlood(f wire.Frame) {
	switch f.Method {
	case port.NoticesLost:
		var loss port.Loss
		if wire.ParseJSON(f.Body, &loss) == nil {
			p.onLoss(f.Child, loss)
		}
	case page.FrameNavigated.Method:
		var e page.EventFrameNavigated
		if f.Child == "" && wire.ParseJSON(f.Body, &e) == nil && e.Frame != nil && e.Frame.ParentID == "" {
			for _, source := range p.journal.Console.Unpause(false) {
				p.SessionOf(source.Child).Post(source.Domain+".enable", cdp.Empty{})
			}
		}
	default:
		if source, ok := journal.SourceOf(f.Child, f.Method); ok {
			p.countMessages(source, 1)
		}
	}
}

func (p *Page) onLoss(child string, loss port.Loss) {
	p.mu.Lock()
	p.recorder.countLost(loss)
	p.mu.Unlock()
	if source, ok := journal.SourceOf(child, loss.Method); ok {
		p.journal.Console.CountLost(loss.Count)
		p.countMessages(source, loss.Count)
	}
}

func (p *Page) countMessages(source journal.Source, count int) {
	p.mu.Lock()
	needed := p.recorder.needs(source.Domain)
	p.mu.Unlock()
	if !needed && p.journal.Console.Overflows(source, count) {
		p.SessionOf(source.Child).Post(source.Domain+".disable", cdp.Empty{})
	}
}
