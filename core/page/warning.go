package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Warning is the error for a page that the browser shows in place of a site: about its certificate, from Safe Browsing,
// or before plain HTTP. While one shows, an extension's debugger stays attached, but its commands may all be refused.
type Warning struct {
	URL       string
	Title     string // of the warning, if that is known
	PlainHTTP bool
	Failure   string // of the request, if that was seen
}

// RefusedForWarning reports whether the browser refused a command, or the debugger, because of such a page.
func RefusedForWarning(refusal error) bool {
	return refusal != nil && strings.Contains(refusal.Error(), "Cannot attach to this target")
}

// IsWarning reports whether err is a Warning.
func IsWarning(err error) bool { return errors.As(err, new(Warning)) }

const blockedByBrowser = "net::ERR_BLOCKED_BY_CLIENT"

// WarningOver returns the Warning that the browser shows as a dialog over the document, or nil.
// The document of a site that is blocked for any other reason says so.
func (l Loading) WarningOver(doc *dom.Document) error {
	if l.Failure != blockedByBrowser || !strings.HasPrefix(l.URL, "http:") || slices.ContainsFunc(doc.Nodes, (*dom.Node).IsText) {
		return nil
	}
	return Warning{URL: l.URL, PlainHTTP: true}
}

// AwaitWarning returns the Warning that a blocked navigation has led to, or nil.
func (p *Page) AwaitWarning(ctx context.Context) error {
	if p.Loading().Failure != blockedByBrowser {
		return nil
	}
	if loaded, _ := p.AwaitStage(ctx, Loaded, time.Now().Add(framePatience)); !loaded {
		return nil
	}
	doc, _, err := p.ReadAll(ctx, AroundView)
	if err == nil {
		return p.Loading().WarningOver(doc)
	} else if IsWarning(err) {
		return err
	}
	return nil
}

func isOfCertificate(failure string) bool { return strings.HasPrefix(failure, "net::ERR_CERT") }

func (w Warning) Error() string { return w.Unwrap().Error() }

func (w Warning) Unwrap() error {
	kind := "a security warning"
	switch {
	case isOfCertificate(w.Failure):
		kind = "a certificate warning (" + w.Failure + ")"
	case w.PlainHTTP:
		kind = "a warning that the site does not support HTTPS"
	case w.Title != "":
		kind += ", " + quote.String(w.Title, 100) + ","
	}
	return wire.Errorf(wire.NavigationFailed, "The browser shows %s in place of %s. "+
		"Going on is the user's decision: browser_request_manual_handoff asks them. "+
		"browser_back and browser_navigate lead out.", kind, quote.URL(w.URL))
}
