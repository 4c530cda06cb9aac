package policy

import (
	"net/netip"
	"slices"
	"strings"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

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
		return &BadEntry{"word", entry, word}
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
		return "", &BadEntry{"path", entry, host}
	}
	return host, nil
}
