package page

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

func TestAWaitForTheProbeCanBeGivenUp(t *testing.T) {
	installing := make(chan struct{}, 2)
	var browser *port.Port
	browser = port.New(func(f wire.Frame) {
		if f.Method == page.CommandCreateIsolatedWorld {
			installing <- struct{}{} // and no answer, as while a navigation is pending
			return
		}
		browser.Deliver(wire.Result(f.ID, wire.RawJSON(`{"frameTree":{"frame":{"id":"top"}}}`), nil))
	})
	p, err := Attach(t.Context(), browser, 1, &Config{}, func(*Page) {}, nil)
	if err == nil {
		err = p.Ready(t.Context(), time.Minute)
	}
	if err != nil {
		t.Fatal(err)
	}
	first := make(chan error, 1)
	go func() {
		_, err := p.Main().Probe(t.Context())
		first <- err
	}()
	<-installing

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.Main().Probe(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("the second wait ended with %v", err)
	}
	p.End(ErrDetached)
	if err := <-first; !errors.Is(err, ErrDetached) {
		t.Errorf("the first was over already, with %v", err)
	}
}
