package call

import (
	"regexp"
	"strings"

	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/urlpattern"
	"pi-browser/core/wire"
)

var (
	// A host with a port is not a scheme.
	urlScheme = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):(?:[^0-9]|$)`)
	localHost = regexp.MustCompile(`^(localhost|[^/:]*\.(localhost|test|local)|[0-9.]+|\[[0-9a-fA-F:]+\])(:[0-9]+)?([/?#]|$)`)
)

// Destination returns the URL that an address means, if an agent may go there.
func (c *Call) Destination(address string) (string, error) {
	if c.Browser.IsOwnPage(strings.ToLower(tidyAddress(address))) {
		return "", session.ErrOwnPage
	}
	return CompleteAddress(address)
}

// The browser ignores tabs and line breaks in a URL, so they could disguise its scheme.
func tidyAddress(address string) string {
	return ignored.Replace(strings.TrimFunc(address, func(r rune) bool { return r <= ' ' }))
}

// CompleteAddress returns the URL that an address means, if that is of a kind that can be driven.
func CompleteAddress(address string) (string, error) {
	url := tidyAddress(address)
	scheme := urlScheme.FindStringSubmatch(url)
	host, _, _ := strings.Cut(url, "/")
	switch {
	case scheme == nil && localHost.MatchString(url):
		return "http://" + url, nil
	case scheme == nil && strings.ContainsAny(host, ".:") && !strings.Contains(host, " ") && host[0] != '.':
		return "https://" + url, nil
	case scheme == nil:
		return "", wire.Errorf(wire.InvalidArgument, "url %s is not an address. "+
			"Give one such as https://example.com/ or file:///path.", quote.String(address, 100))
	}
	switch name := strings.ToLower(scheme[1]); {
	case name == "http", name == "https", name == "file", name == "data", url == "about:blank":
		return url, nil
	case name == "javascript":
		return "", wire.Errorf(wire.InvalidArgument, "url is a script, not a page. Run it with browser_evaluate.")
	default:
		return "", wire.Errorf(wire.Unsupported, "%s pages cannot be driven. "+
			"Only http, https, file and data URLs and about:blank can.", quote.String(name+":", 40))
	}
}

// URLMatcher takes a part of a URL, a glob for the whole in which only ** crosses slashes, or a /regular expression/.
func URLMatcher(pattern string) func(string) bool {
	matches, _ := urlpattern.Matcher(pattern) // a malformed expression is plain text
	return matches
}
