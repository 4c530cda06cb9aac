package policy

import (
	"net/netip"
	"slices"
	"strings"
)

// A list that allows covers just what it says. One that blocks or asks also catches what its author will have meant:
// the site without www, this computer by its other addresses, and the sites that a single word names.
// That is worked out when a site is judged, so it holds for lists that are already stored.

var thisComputer = []string{"localhost", "127.0.0.1", "[::1]", "0.0.0.0"}

// secondLevels make an ending with a country's code, as in co.uk. The public suffix list would bring net/http into the core.
var secondLevels = []string{"co", "com", "org", "net", "gov", "edu", "ac", "or", "ne", "go"}

// The browser refuses the pattern for a much longer word.
const longestName = 32

func isAddress(site string) bool {
	_, err := netip.ParseAddr(strings.Trim(site, "[]"))
	return err == nil
}

// isWord reports whether an entry has a single label, and so could be a name, a host or an ending.
func isWord(entry string) bool { return !strings.ContainsAny(entry, ".[") && entry != "localhost" }

func isName(entry string) bool { return isWord(entry) && len(entry) <= longestName }

func isEnding(domain string) bool {
	second, country, more := strings.Cut(domain, ".")
	return !more || len(country) == 2 && slices.Contains(secondLevels, second)
}

// isNamed reports whether name is the label just before a site's ending.
func isNamed(site, name string) bool {
	for more := true; more; _, site, more = strings.Cut(site, ".") {
		if ending, found := strings.CutPrefix(site, name+"."); found && isEnding(ending) {
			return true
		}
	}
	return false
}

// withoutWWW also takes off www2 and the like, but never leaves a bare ending, as it would of www.gov.uk.
func withoutWWW(entry string) string {
	for {
		first, rest, _ := strings.Cut(entry, ".")
		if strings.TrimRight(first, "0123456789") != "www" || isEnding(rest) {
			return entry
		}
		entry = rest
	}
}

// WithoutWWW returns the entries as a list that blocks reads them.
func (d Domains) WithoutWWW() Domains {
	bare := make(Domains, len(d))
	for i, entry := range d {
		bare[i] = withoutWWW(entry)
	}
	return bare
}

// Catch is Cover for a list that blocks or asks.
func (d Domains) Catch(site string) bool { return d.catchLength(site) > 0 }

// catchLength is never below coverLength, so catching more cannot let an allowance win that did not.
func (d Domains) catchLength(site string) int {
	longest := d.coverLength(site)
	for _, entry := range d {
		switch bare := withoutWWW(entry); {
		case bare != entry && Covers(bare, site):
			longest = max(longest, len(bare))
		case isName(entry) && isNamed(site, entry):
			longest = max(longest, len(entry))
		case slices.Contains(thisComputer, entry):
			longest = max(longest, Domains(thisComputer).coverLength(site))
		}
	}
	return longest
}

// Caught spells out what the list catches, for a browser: domains, and patterns that match addresses.
func (d Domains) Caught() (domains Domains, patterns []string) {
	domains = d.WithoutWWW()
	if slices.ContainsFunc(d, func(entry string) bool { return slices.Contains(thisComputer, entry) }) {
		domains = append(domains, thisComputer...)
	}
	slices.Sort(domains)
	domains = slices.Compact(domains)
	for _, entry := range domains {
		if isName(entry) {
			patterns = append(patterns, `^[^/]+//([^/]*[.@])?`+entry+`\.([^./]+|(`+strings.Join(secondLevels, "|")+`)\.[^./][^./])\.?(:\d+)?/`)
		}
	}
	return domains, patterns
}

// Coverage is what an entry applies to, for the options to put in words.
type Coverage struct {
	Kind string `json:"kind"` // domain, www, ending, name, address, computer or blocked
	Site string `json:"site"` // in its own script
}

func coverage(kind, site string) Coverage { return Coverage{kind, unicodeName(site)} }

func plainCoverage(entry string) Coverage {
	switch {
	case isAddress(entry):
		return Coverage{"address", entry}
	case isEnding(entry):
		return coverage("ending", entry)
	}
	return coverage("domain", entry)
}

func restrictingCoverage(entry string) Coverage {
	switch {
	case slices.Contains(thisComputer, entry):
		return Coverage{"computer", entry}
	case isName(entry):
		return coverage("name", entry)
	}
	return plainCoverage(withoutWWW(entry))
}

func allowingCoverage(entry string, blocked Domains) Coverage {
	bare, www := strings.CutPrefix(entry, "www.")
	switch {
	case blocked.Catch(entry):
		return coverage("blocked", entry)
	case www:
		return coverage("www", bare)
	}
	return plainCoverage(entry)
}

// Coverages describes the user's and the organisation's entries: those of lists that allow, and of lists that block or ask.
func (r Rules) Coverages() (allowing, restricting map[string]Coverage) {
	allowing, restricting = map[string]Coverage{}, map[string]Coverage{}
	m, org := r.Managed, r.Managed.ActionPolicy.Sites
	blocked, _ := r.Fence()
	for _, entry := range slices.Concat(r.User.Allowed, m.AllowedDomains, org.Allow) {
		allowing[entry] = allowingCoverage(entry, blocked)
	}
	for _, entry := range slices.Concat(r.User.Blocked, m.BlockedDomains, m.ConfirmDomains, org.Deny, org.Confirm) {
		restricting[entry] = restrictingCoverage(entry)
	}
	return allowing, restricting
}
