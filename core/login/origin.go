package login

import (
	"net/url"
	"strings"
)

// OriginOf returns the origin of a web page as browsers write it, or "" for any other address.
func OriginOf(address string) string {
	// Browsers leave things in a path that the parser refuses.
	scheme, rest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(address)), "://")
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	usualPort, web := map[string]string{"http": ":80", "https": ":443"}[scheme]
	parsed, err := url.Parse(scheme + "://" + rest)
	if !web || err != nil || parsed.Hostname() == "" {
		return ""
	}
	return scheme + "://" + strings.TrimSuffix(parsed.Host, usualPort)
}

// HostOf returns the host of a web page as a cookie names it, or "".
func HostOf(address string) string {
	_, host, _ := strings.Cut(OriginOf(address), "://")
	if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
		return host[:port]
	}
	return host
}

// Within reports whether a host is a domain, or lies below it.
func Within(host, domain string) bool {
	domain = strings.TrimPrefix(domain, ".")
	return domain != "" && (host == domain || strings.HasSuffix(host, "."+domain))
}
