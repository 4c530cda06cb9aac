// Package login is a saved login: the file that holds cookies, web storage and IndexedDB, and how they get out of a browser and into one.
package login

import (
	"fmt"
	"net/url"
	"strings"

	"pi-browser/core/wire"
)

const (
	version = 1

	// MaxFile is the size of the largest file, in bytes.
	MaxFile    = 32 << 20
	maxCookies = 10_000
	maxOrigins = 1000
)

// State is what a file holds.
type State struct {
	Cookies []Cookie
	Origins []Origin
	// Ignored names what else a file of Playwright's has, which is not loaded.
	Ignored []string
}

// Origin is the storage of one origin.
type Origin struct {
	Origin         string
	Local, Session Items
	Databases      []Database
}

// Empty reports whether the origin has stored nothing.
func (o Origin) Empty() bool { return len(o.Local)+len(o.Session)+len(o.Databases) == 0 }

// Item holds two JSON strings as they were written. Pages that compress what they store leave lone surrogates, which decoding would destroy.
type Item struct {
	Name  wire.RawJSON `json:"name"`
	Value wire.RawJSON `json:"value"`
}

// Items are the content of one storage area.
type Items []Item

func (items Items) encode(indent string) string {
	return list(items, indent, func(item Item) string {
		return fmt.Sprintf(`{"name":%s,"value":%s}`, string(item.Name), string(item.Value))
	})
}

func list[T any](values []T, indent string, encode func(T) string) string {
	if len(values) == 0 {
		return "[]"
	}
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i] = indent + "  " + encode(value)
	}
	return "[\n" + strings.Join(lines, ",\n") + "\n" + indent + "]"
}

func (s State) encode() []byte {
	cookies := list(s.Cookies, "  ", func(c Cookie) string { return string(wire.JSON(c)) })
	origins := list(s.Origins, "  ", func(o Origin) string {
		const indent = "      "
		var databases string
		if len(o.Databases) > 0 {
			databases = ",\n" + indent + `"indexedDB": ` + list(o.Databases, indent, func(db Database) string { return string(db.JSON) })
		}
		return fmt.Sprintf("{\n%[1]s\"origin\": %s,\n%[1]s\"localStorage\": %[3]s,\n%[1]s\"sessionStorage\": %[4]s%[5]s\n    }",
			indent, string(wire.JSON(o.Origin)), o.Local.encode(indent), o.Session.encode(indent), databases)
	})
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"cookies\": %s,\n  \"origins\": %s\n}\n", version, cookies, origins)
}

// Encode returns the file: Playwright's storageState, with members added that Playwright ignores.
func (s State) Encode() ([]byte, error) {
	file := s.encode()
	if len(file) > MaxFile || len(s.Cookies) > maxCookies || len(s.Origins) > maxOrigins {
		return nil, wire.Errorf(wire.TooLarge, "The state has %d cookies and %d origins in %d bytes; the limits are %d, %d and %d. "+
			"Save it from a session that has used fewer sites.",
			len(s.Cookies), len(s.Origins), len(file), maxCookies, maxOrigins, MaxFile)
	}
	return file, nil
}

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
