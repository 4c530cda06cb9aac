package policy

import (
	_ "embed"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// The sites of pages that have no host. No domain covers them, so a list of the only allowed sites shuts them out.
const (
	LocalFiles = "file:"
	InlineData = "data:"
	// Unreadable stands for a host that is spelled so oddly that only the browser could say which it is.
	Unreadable = "unreadable:"
)

// As browsers map a name: underscores are allowed, and ß is not ss.
var hostNames = idna.New(idna.MapForLookup(), idna.Transitional(false), idna.StrictDomainName(false), idna.CheckHyphens(false))

// SiteOf returns an address's host as the browser would spell it, without port or trailing dot.
// It is empty for a page that belongs to no site, such as about:blank.
func SiteOf(address string) string {
	scheme, rest, _ := strings.Cut(address, ":")
	scheme = strings.ToLower(scheme)
	switch scheme {
	case "blob", "filesystem", "view-source":
		if inner, _, _ := strings.Cut(rest, ":"); inner != "http" && inner != "https" && inner != "file" {
			return ""
		}
		return SiteOf(rest)
	case "file", "data":
		return scheme + ":"
	case "http", "https", "ws", "wss":
		authority := strings.TrimLeft(rest, `/\`)
		if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
			authority = authority[:end]
		}
		if host, ok := canonical(authority[strings.LastIndexByte(authority, '@')+1:]); ok {
			return host
		}
		return Unreadable
	}
	return ""
}

// IsHost reports whether a site is one on the network.
func IsHost(site string) bool { return site != "" && !strings.HasSuffix(site, ":") }

// canonical takes a host with or without a port.
func canonical(host string) (string, bool) {
	const longest = 1000 // well above a name's 253 bytes, however it is escaped
	if colon := strings.LastIndexByte(host, ':'); colon >= 0 && strings.Trim(host[colon+1:], "0123456789") == "" {
		host = host[:colon]
	}
	if inner, bracketed := strings.CutPrefix(host, "["); bracketed {
		ip, err := netip.ParseAddr(strings.TrimSuffix(inner, "]"))
		if ip.Is4In6() {
			return ip.Unmap().String(), true
		}
		return "[" + ip.String() + "]", err == nil && ip.Is6() && ip.Zone() == ""
	}
	host, err := url.PathUnescape(host)
	if err != nil || len(host) > longest || !utf8.ValidString(host) {
		return "", false
	}
	host, err = hostNames.ToASCII(host)
	host = strings.TrimRight(host, ".")
	if err != nil || host == "" || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return "", false
	}
	// Browsers read a name that ends in a number as an address, in any of several bases.
	if last := host[strings.LastIndexByte(host, '.')+1:]; strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x") {
		_, err = netip.ParseAddr(host)
	}
	return host, err == nil
}

// Domains is a list of sites. Each covers its subdomains, and in a list that blocks or asks it catches a little more.
type Domains []string

// Covers reports whether site is domain or one of its subdomains.
func Covers(domain, site string) bool {
	rest, ok := strings.CutSuffix(site, domain)
	return ok && (rest == "" || domain != "" && rest[len(rest)-1] == '.')
}

// Cover reports whether any of the domains covers site.
func (d Domains) Cover(site string) bool { return d.coverLength(site) > 0 }

// coverLength is the length of the longest domain that covers site, or 0.
func (d Domains) coverLength(site string) (longest int) {
	for _, domain := range d {
		if Covers(domain, site) {
			longest = max(longest, len(domain))
		}
	}
	return longest
}

//go:embed sensitive.txt
var sensitiveList string

var sensitive = sync.OnceValue(func() (domains Domains) {
	for line := range strings.Lines(sensitiveList) {
		line, _, _ = strings.Cut(line, "#")
		domains = append(domains, strings.Fields(line)...)
	}
	return domains
})

// isSensitive reports whether a site is a bank, a broker, a crypto exchange or a government's identity service.
func isSensitive(site string) bool { return sensitive().Cover(site) }

// BadEntry says why what someone wrote in a list of sites makes no rule.
type BadEntry struct {
	Fault string `json:"fault"` // a key of advice
	Entry string `json:"entry"`
	Site  string `json:"site"` // what could be made of it, if anything
}

var advice = map[string]string{
	"malformed": "is not a site. Give one such as example.com, which covers its subdomains.",
	"path":      "has a path, but rules are for whole sites. Give SITE.",
	"wildcard":  "would match nothing: * can only come first, as in *.example.com.",
	"range":     "is a range of addresses. Give each address by itself.",
	"scheme":    "is not a web address. Rules are for sites that are reached by http or https.",
	"blocked":   "is blocked. To allow it, first remove SITE from the blocked sites in the options.",
	"word":      "is not a site's whole name. Give one such as SITE.com, or http://SITE for a computer of that name.",
}

// In returns the error for the entry at index i of the list with that name.
func (b *BadEntry) In(name string, i int) error {
	return wire.Errorf(wire.InvalidArgument, "%s[%d], %s, %s", name, i, quote.String(b.Entry, 80), strings.ReplaceAll(advice[b.Fault], "SITE", b.Site))
}

// ParseDomains takes sites as people write them: example.com, *.example.com or https://example.com:8443/. Name is the list's, for errors.
func ParseDomains(name string, entries []string) (Domains, error) {
	domains, seen := Domains{}, map[string]bool{}
	for i, entry := range entries {
		host, bad := parseEntry(entry)
		if bad != nil {
			return nil, bad.In(name, i)
		}
		if !seen[host] {
			domains, seen[host] = append(domains, host), true
		}
	}
	return domains, nil
}

// CheckTyped is for an entry whose author is there to mend it. It also refuses a word that stands alone, whose meaning is a guess.
func CheckTyped(entry string) *BadEntry {
	host, bad := parseEntry(entry)
	if bad != nil {
		return bad
	}
	word := strings.TrimPrefix(host, "www.")
	if isWord(word) && !strings.ContainsAny(entry, ":*") && !strings.HasPrefix(strings.TrimSpace(entry), ".") {
		return &BadEntry{"word", entry, unicodeName(word)}
	}
	return nil
}

// CheckAllowed refuses to allow an entry of the list, which would either lift its block or do nothing.
func (d Domains) CheckAllowed(entry string) *BadEntry {
	if host, bad := parseEntry(entry); bad == nil && slices.Contains(d, host) {
		return &BadEntry{"blocked", entry, unicodeName(host)}
	}
	return nil
}

func parseEntry(entry string) (string, *BadEntry) {
	text := strings.TrimSpace(entry)
	if _, err := netip.ParsePrefix(text); err == nil {
		return "", &BadEntry{Fault: "range", Entry: entry}
	}
	if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
		text = "[" + text + "]"
	}
	if scheme, rest, found := strings.Cut(text, "://"); found && !strings.ContainsAny(scheme, "/?#") {
		if !slices.Contains([]string{"http", "https", "*"}, strings.ToLower(scheme)) {
			return "", &BadEntry{Fault: "scheme", Entry: entry}
		}
		text = rest
	}
	var path string
	if end := strings.IndexAny(text, "/?#"); end >= 0 {
		text, path = text[:end], text[end:]
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "*."), ".")
	host, ok := canonical(text)
	switch {
	case strings.Contains(text, "*"):
		return "", &BadEntry{Fault: "wildcard", Entry: entry}
	case !ok || slices.Contains(strings.Split(host, "."), ""):
		return "", &BadEntry{Fault: "malformed", Entry: entry}
	case path != "" && path != "/" && path != "/*":
		return "", &BadEntry{"path", entry, unicodeName(host)}
	}
	return host, nil
}

// IsLoopback reports whether a host is this computer.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(strings.Trim(host, "[]")) // the zero address is no loopback
	return ip.IsLoopback() || Covers("localhost", host)
}
