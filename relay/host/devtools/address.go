package devtools

import (
	"errors"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Address is where a running browser takes debugging connections. It may hold a token, so it prints as its host alone.
type Address struct{ url url.URL }

// ParseAddress takes a port of this machine, a host with a port, or an http, https, ws or wss URL. Its error does not repeat the text.
func ParseAddress(text string) (Address, error) {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789") == "" {
		text = "127.0.0.1:" + text
	}
	bare := !strings.Contains(text, "://")
	if bare {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || bare && u.Port() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return Address{}, errors.New("must be a port such as 9222, or an http, https, ws or wss address")
	}
	if port, _ := strconv.Atoi(u.Port()); u.Port() != "" && (port < 1 || port > 65535) {
		return Address{}, errors.New("must have a port from 1 to 65535")
	}
	u.Host, u.Fragment = strings.ToLower(u.Host), ""
	return Address{*u}, nil
}

func (a Address) String() string { return a.url.Host }

// Secret returns the whole address.
func (a Address) Secret() string { return a.url.String() }

func (a Address) isSocket() bool { return strings.HasPrefix(a.url.Scheme, "ws") }

func (a Address) isLocal() bool {
	ip := net.ParseIP(a.url.Hostname())
	return a.url.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}

// Chromium's own socket is at this path, followed by an id that is new each time it starts.
const browserPath = "/devtools/browser"

// Key is the same for the addresses that Resolve gives for one browser. It may hold the token.
func (a Address) Key() string {
	if _, id, _ := strings.Cut(a.url.Path, browserPath+"/"); len(id) == len("01234567-89ab-cdef-0123-456789abcdef") {
		return id
	}
	if a.isLocal() {
		a.url.Host = "localhost:" + a.url.Port()
	}
	return a.Secret()
}
