package session

import (
	"context"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
	"pi-browser/core/record"
	"pi-browser/core/wire"
)

func errRecorded(id int) error {
	return wire.Errorf(wire.HandedOff, "The user is recording a routine in tab %d, so nothing was done. Wait until they have stopped.", id)
}

// Recorder returns the one that is recording, or whose recording has been neither saved nor discarded, or nil.
func (b *Browser) Recorder() *record.Recorder { return b.recorder.Load() }

func (b *Browser) isRecorded(id int) bool {
	r := b.Recorder()
	return r != nil && r.Has(id)
}

// StartRecording returns once what the user does in a tab is being recorded, whoever holds it. Nobody gets the tab by that.
func (b *Browser) StartRecording(ctx context.Context, id int) error {
	if err := b.Approvals.Admit(ctx, nil); err != nil {
		return err
	}
	bundle, err := b.Port.Library(ctx, record.Library)
	if err != nil {
		return err
	}
	r := record.New(b.lifetime, record.Browser{Borrow: b.borrowPage, IsOpen: b.isOpen, Blocks: b.blocksForAll, Changed: b.Changed}, probe.ModuleOf(bundle))
	if !b.recorder.CompareAndSwap(nil, r) {
		return wire.Errorf(wire.InvalidArgument, "There is a recording already. Save or discard it first.")
	}
	if err := r.Start(ctx, id); err != nil {
		b.DiscardRecording(r)
		return err
	}
	return nil
}

// DiscardRecording stops a recorder if need be, and forgets it.
func (b *Browser) DiscardRecording(r *record.Recorder) {
	r.Stop()
	b.recorder.CompareAndSwap(r, nil)
	b.Changed()
}

// borrowPage lets the debugger go on release, which undoes all that was set up through it.
func (b *Browser) borrowPage(ctx context.Context, id int) (p *page.Page, release func(), err error) {
	tab, err := b.borrow(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	b.KeepForUser(id)
	release = func() {
		tab.Detach()
		tab.Unlock()
	}
	if p, err = tab.pageForUser(ctx); err != nil {
		release()
	}
	return p, release, err
}

func (b *Browser) isOpen(ctx context.Context, id int) bool {
	tab, _ := b.Port.Tab(ctx, id) // a browser that does not answer is closing
	return tab != nil
}

// blocksForAll reports whether the user's or the organisation's rules block an address.
func (b *Browser) blocksForAll(address string) bool {
	rules, site := b.Approvals.Rules(), policy.SiteOf(address)
	return !rules.Idle() && site != policy.InlineData && rules.Judge(site, policy.Read).Refusal != nil
}
