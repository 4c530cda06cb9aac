package policy

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed sensitive.txt
var sensitiveList string

var sensitive = sync.OnceValue(func() map[string]bool {
	domains := map[string]bool{}
	for line := range strings.Lines(sensitiveList) {
		line, _, _ = strings.Cut(line, "#")
		for domain := range strings.FieldsSeq(line) {
			domains[domain] = true
		}
	}
	return domains
})

// IsSensitive reports whether a site is a bank, a broker, a crypto exchange or a government's identity service.
func IsSensitive(site string) bool {
	for more := true; more; _, site, more = strings.Cut(site, ".") {
		if sensitive()[site] {
			return true
		}
	}
	return false
}
