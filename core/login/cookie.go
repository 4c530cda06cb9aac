package login

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// The expiry of a cookie that lasts until the browser closes.
const sessionExpiry = -1

// Attributes are those that a file and CDP write alike.
type Attributes struct {
	Name         string  `json:"name"`
	Value        string  `json:"value"`
	Domain       string  `json:"domain"` // with a leading dot if it covers subdomains
	Path         string  `json:"path"`
	Expires      float64 `json:"expires,omitzero"`
	HTTPOnly     bool    `json:"httpOnly"`
	Secure       bool    `json:"secure"`
	SameSite     string  `json:"sameSite,omitempty"`
	Priority     string  `json:"priority,omitempty"`
	SourceScheme string  `json:"sourceScheme,omitempty"`
	SourcePort   int     `json:"sourcePort,omitzero"`
}

// Cookie is a cookie as a file has it.
type Cookie struct {
	Attributes
	// Playwright's shape needs a sameSite, and has Lax for a cookie that was set without one. Browsers tell the two apart.
	SameSiteUnset bool   `json:"_sameSiteUnset,omitzero"`
	Partition     string `json:"partitionKey,omitempty"` // the top-level site
	CrossSite     *bool  `json:"_crHasCrossSiteAncestor,omitzero"`
}

type cdpCookie struct {
	Attributes
	Partition *partitionKey `json:"partitionKey,omitzero"`
	Opaque    bool          `json:"partitionKeyOpaque,omitzero"`
}

type partitionKey struct {
	Site      string `json:"topLevelSite"`
	CrossSite bool   `json:"hasCrossSiteAncestor"`
}

type cdpCookies struct {
	Cookies []cdpCookie `json:"cookies"`
}

func (c Cookie) forBrowser() cdpCookie {
	given := cdpCookie{Attributes: c.Attributes}
	given.Expires = max(c.Expires, 0)
	if c.SameSiteUnset {
		given.SameSite = ""
	}
	if c.Secure && c.SourceScheme == "NonSecure" { // as from http://localhost; CDP refuses the pair
		given.SourceScheme = ""
	}
	if c.Partition != "" {
		given.Partition = &partitionKey{c.Partition, *c.CrossSite}
	}
	return given
}

// Expired reports whether the cookie's time is over. To set it would delete a live one of its name.
func (c Cookie) Expired(now time.Time) bool {
	return c.Expires != sessionExpiry && c.Expires <= float64(now.Unix())
}

func (c Cookie) String() string {
	return quote.String(c.Name, 40) + " of " + quote.String(c.Domain, 60)
}

// BelongsTo reports whether the cookie is one of a site's, such as example.com. A partitioned one belongs to the site that embeds its owner.
func (c Cookie) BelongsTo(site string) bool {
	if c.Partition != "" {
		return Within(HostOf(c.Partition), site)
	}
	return Within(c.Domain, site)
}

// Cookies returns all the browser's cookies in a steady order, but for those of a partition that ends with its page.
func Cookies(ctx context.Context, session cdp.Session) (cookies []Cookie, err error) {
	var found cdpCookies
	err = session.Call(ctx, "Storage.getCookies", cdp.Empty{}, &found)
	for _, c := range found.Cookies {
		if c.Opaque {
			continue
		}
		cookie := Cookie{Attributes: c.Attributes, SameSiteUnset: c.SameSite == ""}
		cookie.SameSite = cmp.Or(c.SameSite, "Lax")
		if c.Expires <= 0 {
			cookie.Expires = sessionExpiry
		}
		if c.Partition != nil {
			cookie.Partition, cookie.CrossSite = c.Partition.Site, &c.Partition.CrossSite
		}
		cookies = append(cookies, cookie)
	}
	slices.SortStableFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(strings.Compare(a.Domain, b.Domain), strings.Compare(a.Name, b.Name),
			strings.Compare(a.Path, b.Path), strings.Compare(a.Partition, b.Partition))
	})
	return cookies, err
}

// SetCookies sets cookies, or none if the browser finds one malformed. It returns those that the browser dropped without a word.
func SetCookies(ctx context.Context, session cdp.Session, cookies []Cookie) (dropped []Cookie, err error) {
	if len(cookies) == 0 {
		return nil, nil
	}
	var given cdpCookies
	for _, c := range cookies {
		given.Cookies = append(given.Cookies, c.forBrowser())
	}
	if err := session.Call(ctx, "Network.setCookies", given, nil); port.Refused(err) {
		return nil, wire.Errorf(wire.InvalidArgument, "The browser refuses the file's cookies (%s), so nothing was changed. Save the file again.",
			quote.Line(err.Error()))
	} else if err != nil {
		return nil, err
	}
	now, err := Cookies(ctx, session)
	// The browser takes the dot off a domain that can have no subdomains.
	key := func(c Cookie) [4]string { return [4]string{c.Name, c.Value, strings.TrimPrefix(c.Domain, "."), c.Path} }
	present := map[[4]string]bool{}
	for _, c := range now {
		present[key(c)] = true
	}
	return slices.DeleteFunc(slices.Clone(cookies), func(c Cookie) bool { return present[key(c)] }), err
}
