package login

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/page"
)

// CookiesOf returns the cookies that a page of the host has as a tab's top page, at any path.
func CookiesOf(ctx context.Context, session cdp.Session, host string) ([]Cookie, error) {
	all, err := Cookies(ctx, session)
	return slices.DeleteFunc(all, func(c Cookie) bool {
		reaches := c.Domain == host || strings.HasPrefix(c.Domain, ".") && Within(host, c.Domain)
		return !reaches || c.Partition != "" && !Within(host, HostOf(c.Partition))
	}), err
}

// Delete removes the cookie, and no other of its name.
func (c Cookie) Delete(ctx context.Context, session cdp.Session) error {
	return session.Call(ctx, "Network.deleteCookies", struct {
		Name      string        `json:"name"`
		Domain    string        `json:"domain"`
		Path      string        `json:"path"`
		Partition *partitionKey `json:"partitionKey,omitzero"`
	}{c.Name, c.Domain, c.Path, c.forBrowser().Partition}, nil)
}

// Remove takes items out of what the tab's page has stored. It fails unless that page is of the origin.
func (a Area) Remove(ctx context.Context, p *page.Page, origin string, items Items) error {
	script, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	return script.RemoveStorage(ctx, origin, string(a), list(items, "", func(item Item) string { return string(item.Name) }))
}
