package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/login"
	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/page/navigation"
	"pi-browser/core/page/probe"
)

// How long a link's tab is watched, to close it if the link brings no page.
const linkBound = 30 * time.Second

func (t *Tab) onLinkHeldBack(opener *page.Page, link probe.TabLink) {
	background(func() { t.openLink(opener, link) })
}

// openLink opens the tab of a link that was held back, and gives it to the opener's page as a popup.
// If that fails, the reply to the click says that no new window stayed open.
func (t *Tab) openLink(opener *page.Page, link probe.TabLink) {
	placed := sync.OnceFunc(opener.ExpectPopup())
	defer placed()
	ctx, cancel := context.WithTimeout(t.browser.lifetime, linkBound)
	defer cancel()
	s := Session{ID: t.Record().Session, browser: t.browser}
	if s.ID == "" {
		return
	}
	link.Policies = append(t.referrerPolicies(link.From), link.Policies...)
	id, err := s.Open(false, "")
	if err != nil {
		return
	}
	p, standIn := s.startLink(ctx, id, link)
	if p == nil {
		return
	}
	answered := func() bool { return p.Loading().Pending == "" }
	broughtNoPage := func() bool { return p.Ended() == nil && answered() && p.Loading().Document == standIn }
	_, _ = p.Await(ctx, time.Now().Add(popupWindow), answered) // a slow server is not waited for
	if !broughtNoPage() {
		opener.AddPopup(id)
		placed()
		_, _ = p.Await(ctx, time.Now().Add(linkBound), answered)
	}
	if !broughtNoPage() {
		return
	}
	// It was a download, whose tab the browser would have closed.
	if locked, err := s.Lock(ctx, id, func() {}); err == nil {
		defer locked.Unlock()
		if broughtNoPage() {
			_ = locked.Close(ctx) // or tidying does
		}
	}
}

// startLink has a blank tab follow a link from an empty page of the link's origin, and returns that page's document. On failure it closes the tab.
func (s Session) startLink(ctx context.Context, id int, link probe.TabLink) (p *page.Page, standIn string) {
	t, err := s.Lock(ctx, id, func() {})
	if err != nil {
		return nil, ""
	}
	defer t.Unlock()
	if p, err = t.visit(ctx, login.OriginOf(link.From)); err == nil {
		standIn = p.Loading().Document
		if followLink(ctx, p, link) == nil {
			return p, standIn
		}
	}
	_ = t.Close(s.browser.lifetime) // or tidying does
	return nil, ""
}

func (t *LockedTab) visit(ctx context.Context, origin string) (*page.Page, error) {
	p, err := t.Page(ctx)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(p.Ready(ctx, linkBound), t.Fence()); err != nil {
		return nil, err
	}
	return p, login.Visiting(ctx, p, func(v login.Visitor) error {
		_, err := v.Go(ctx, origin)
		return err
	})
}

func followLink(ctx context.Context, p *page.Page, link probe.TabLink) error {
	navigation.ForgetHistory(p)
	script, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	return script.FollowLink(ctx, link)
}

// referrerPolicies returns those in the header of the tab's document at an address. If its response was not seen, other origins are told nothing.
func (t *Tab) referrerPolicies(address string) []string {
	requests, _ := t.Config.Journal.Network.Read(false)
	for _, r := range slices.Backward(requests) {
		if isDocumentAt(r, address) {
			return strings.FieldsFunc(r.ResponseHeaders.Get("Referrer-Policy"), func(c rune) bool { return strings.ContainsRune(", \n", c) })
		}
	}
	return []string{"same-origin"}
}

func isDocumentAt(r *journal.Request, address string) bool {
	address, _, _ = strings.Cut(address, "#")
	return r.Type == "document" && r.URL == address && r.Status != 0
}
