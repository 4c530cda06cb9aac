package secrets

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Programs keep their settings below one of these, so many patterns leave that out.
var settingsFolders = [][]string{{".config"}, {".cache"}, {".local", "share"}, {"library", "application support"}, {"appdata", "roaming"}}

// search finds credential files from a folder by their names. It lists only the folders that those names lead through, each once.
type search struct {
	listings map[string][]listed
	found    []fs.FileInfo
}

// listed is a name in a folder. A listing is sorted by the lower case.
type listed struct{ lower, name string }

func credentialsIn(folder string) []fs.FileInfo {
	s := search{listings: map[string][]listed{}}
	for _, p := range credentialNames {
		parts := p.parts
		if p.folder {
			parts = slices.Concat(parts, []string{"*"})
		}
		s.follow(folder, parts)
		for _, above := range settingsFolders {
			s.follow(folder, slices.Concat(above, parts))
		}
	}
	return s.found
}

func (s *search) follow(at string, parts []string) {
	if len(parts) == 0 {
		if info, err := os.Stat(at); err == nil && info.Mode().IsRegular() && hasCredentialName(at, readHead(at, info)) {
			s.found = append(s.found, info)
		}
		return
	}
	// A folder may hold many thousands of files, so only those that begin and end right are matched.
	listing, pieces := s.list(at), strings.Split(parts[0], "*")
	first, _ := slices.BinarySearchFunc(listing, pieces[0], func(l listed, start string) int { return strings.Compare(l.lower, start) })
	for _, entry := range listing[first:] {
		if !strings.HasPrefix(entry.lower, pieces[0]) {
			break
		}
		if strings.HasSuffix(entry.lower, pieces[len(pieces)-1]) && matchesPart(parts[0], entry.lower) {
			s.follow(filepath.Join(at, entry.name), parts[1:])
		}
	}
}

func (s *search) list(folder string) []listed {
	listing, done := s.listings[folder]
	if done {
		return listing
	}
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		entries, _ := os.ReadDir(folder) // what cannot be listed holds nothing that we could know
		for _, entry := range entries {
			listing = append(listing, listed{strings.ToLower(entry.Name()), entry.Name()})
		}
	}
	slices.SortFunc(listing, func(a, b listed) int { return strings.Compare(a.lower, b.lower) })
	s.listings[folder] = listing
	return listing
}
