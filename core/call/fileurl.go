package call

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
)

var (
	scheme  = regexp.MustCompile(`^(?i)(view-source: *)*file:`)
	drive   = regexp.MustCompile(`^[A-Za-z][:|]$`)
	escaped = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
	ignored = strings.NewReplacer("\t", "", "\n", "", "\r", "")
)

// Paths returns each path that a file: URL may mean, with slashes, or nil for any other URL.
// There can be several, since systems differ over hosts and drive letters.
func Paths(url string) []string {
	url = strings.TrimFunc(url, func(r rune) bool { return r <= ' ' })
	if url == "" || !strings.ContainsAny(url[:1], "fFvV") { // a data: URL can be megabytes long
		return nil
	}
	url = ignored.Replace(url)
	start := scheme.FindString(url)
	if start == "" {
		return nil
	}
	rest := strings.ReplaceAll(url[len(start):], `\`, "/")
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	segments := strings.Split(strings.TrimPrefix(rest, "/"), "/")
	paths := []string{"/" + resolve(segments)}
	if strings.HasPrefix(rest, "//") {
		host, below := decode(segments[1]), resolve(segments[2:])
		paths = []string{"/" + below}
		if host != "" && !strings.EqualFold(host, "localhost") {
			paths = append(paths, "//"+host+"/"+below)
		}
	}
	// On Windows, no dot segment leads above a drive.
	if i := slices.IndexFunc(segments, func(segment string) bool { return drive.MatchString(decode(segment)) }); i >= 0 {
		paths = append(paths, decode(segments[i])[:1]+":/"+resolve(segments[i+1:]))
	}
	return paths
}

// resolve joins segments, decoded and without the dot segments. Unlike path.Clean, it lets ".." undo an empty one.
func resolve(segments []string) string {
	var kept []string
	for _, segment := range segments {
		switch segment = decode(segment); segment {
		case ".":
		case "..":
			kept = kept[:max(len(kept)-1, 0)]
		default:
			kept = append(kept, segment)
		}
	}
	return strings.TrimRight(strings.Join(kept, "/"), "/")
}

// decode leaves a stray percent sign as it is.
func decode(segment string) string {
	return escaped.ReplaceAllStringFunc(segment, func(escape string) string {
		value, _ := hex.DecodeString(escape[1:]) // it has matched
		return string(value)
	})
}
