package launched

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// networkFile, in a profile, holds the switches that Network gave the browser.
const networkFile = "pi-browser-network"

// Network says how a launched browser reaches sites.
type Network struct {
	Proxy             string // as ParseProxy returns it
	IgnoreHTTPSErrors bool
}

// ParseProxy returns a proxy's address as the browser takes it. The browser goes direct, without a word, if it cannot parse one.
func ParseProxy(text string) (string, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	switch {
	case err == nil && address.User != nil:
		return "", errors.New("cannot have a user name or password, since the browser takes none")
	case err != nil || address.Hostname() == "" || strings.ContainsAny(address.Host, ";,=") || strings.Trim(address.RequestURI(), "/") != "":
		return "", errors.New("must be HOST:PORT, or an address such as socks5://HOST:PORT")
	case !slices.Contains([]string{"http", "https", "socks4", "socks5"}, address.Scheme):
		return "", errors.New("must be an http, https, socks4 or socks5 address")
	}
	if port, err := strconv.ParseUint(cmp.Or(address.Port(), "1"), 10, 16); err != nil || port == 0 {
		return "", errors.New("must have a port from 1 to 65535")
	}
	return address.Scheme + "://" + address.Host, nil
}

func (n Network) switches() (switches []string) {
	if n.Proxy != "" {
		switches = append(switches, "--proxy-server="+n.Proxy)
	}
	if n.IgnoreHTTPSErrors {
		switches = append(switches, "--ignore-certificate-errors")
	}
	return switches
}

// check fails if the session's running browser was started without something that is asked for now.
func (n Network) check(h home.Home, session string) error {
	given, _ := os.ReadFile(filepath.Join(HostOf(h, session).Path(""), networkFile)) // without the file, it was given none
	for _, wanted := range n.switches() {
		if !slices.Contains(strings.Fields(string(given)), wanted) {
			return wire.Errorf(wire.InvalidArgument, "This session's browser is running without that --proxy or --ignore-https-errors. Close it first, or use another session.")
		}
	}
	return nil
}
