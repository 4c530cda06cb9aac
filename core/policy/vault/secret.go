// Package vault is about the secrets that the user has named and bound to sites: where each may be entered, and how it is kept out of replies.
package vault

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/policy"
	"pi-browser/core/wire"
)

// MaxValue is the limit of a secret, in characters.
const MaxValue = 4096

// Secret is a value that an agent may enter by its name, and never sees.
type Secret wire.NamedSecret

// Index returns the place of the secret that has a name, or -1.
func Index(all []Secret, name string) int {
	return slices.IndexFunc(all, func(s Secret) bool { return s.Name == name })
}

var validName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

// CheckName fails for what cannot be the name of a secret. It does not repeat it, in case it is the value.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return errors.New("a secret's name has up to 64 letters, digits, dots, dashes and underscores")
	}
	return nil
}

// CheckValue fails for what cannot be a secret.
func CheckValue(value string) error {
	if length := utf8.RuneCountInString(value); length == 0 || length > MaxValue {
		return fmt.Errorf("a secret has 1 to %d characters, and this has %d", MaxValue, length)
	}
	if strings.ContainsFunc(value, unicode.IsControl) {
		return errors.New("a secret is one line, with no control characters")
	}
	return nil
}

// ParseSite takes a host or an address, as a person would give it, and returns its scheme, its host and any port.
func ParseSite(text string) (string, error) {
	address := strings.TrimSpace(text)
	if !strings.Contains(address, "://") {
		address = "https://" + strings.TrimPrefix(address, "*.")
	}
	parsed, err := url.Parse(address)
	host := policy.SiteOf(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || !policy.IsHost(host) {
		return "", fmt.Errorf("%.80q is not a site, such as example.com or localhost:3000", text)
	}
	// A name with no dot would cover all the sites of a country, or all under .com.
	if !strings.ContainsAny(host, ".:") && host != "localhost" {
		return "", fmt.Errorf("%.80q is only a part of a site's name; give all of it, such as example.com", text)
	}
	if policy.IsLoopback(host) {
		parsed.Scheme = "http"
	}
	if parsed.Port() != "" {
		host += ":" + parsed.Port()
	}
	return parsed.Scheme + "://" + host, nil
}

// Allows reports whether the secret may be entered in the document at an address.
func (s Secret) Allows(address string) bool {
	// Go refuses some paths that a browser takes.
	page, err := url.Parse(originOf.FindString(address))
	if err != nil || page.Host == "" {
		return false
	}
	host, port := policy.SiteOf(address), cmp.Or(page.Port(), map[string]string{"http": "80", "https": "443"}[page.Scheme])
	return slices.ContainsFunc(s.Sites, func(site string) bool {
		bound, err := url.Parse(site)
		if err != nil || !policy.Covers(policy.SiteOf(site), host) || bound.Port() != "" && bound.Port() != port {
			return false
		}
		return page.Scheme == "https" || bound.Scheme == "http" || policy.IsLoopback(host)
	})
}

var originOf = regexp.MustCompile(`^https?://[^/?#]*`)
