package home

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"
)

// WrittenFile is the record of the files that calls have written.
const WrittenFile = "written.jsonl"

// The folders that we make in a home. The user may keep files in them too.
// The hosts' come first: a host that finds its own gone writes nothing more.
var ownFolders = []string{"launched", "attached", "logins", "output", "extension", "running", "routines"}

// The files of ours that have a fixed name. The one that marks the folder as a home comes last.
var ownFiles = []string{
	"launched/host.log", "launched/start.lock", "attached/host.log", "attached/start.lock",
	"browsers.json", "browsers.json" + setAside, "handles.json", "handles.json" + setAside, WrittenFile, SecretsFile, PairingFile, "relay.log",
	"handles.lock", "named-secrets.lock", "pairing.lock", "relay.lock", "start.lock", "written.lock", formatFile,
}

// The names that we generate: those of hosts, saved logins, routines' locks, copies of the program and unfinished writes.
var generatedName = regexp.MustCompile(`^(launched/launched-[0-9a-f]{12}(\.lock)?|attached/attached-[0-9a-f]{12}\.(lock|alias)|` +
	`logins/\w*-[0-9a-f]{12}\.json|routines/[0-9a-f]{12}\.lock|running/pi-browser-\d+-\d+\.exe|(.*/)?\.new-\d+)$`)

// Owns reports whether a name in the home, with slashes, is one that only pi-browser gives.
func Owns(name string) bool {
	return slices.Contains(ownFiles, name) || generatedName.MatchString(name)
}

// Contents lists the paths that are ours, and those of the user's among them. A folder stands for all it holds.
// The names in output/ and extension/ do not tell whose a file is, so written must list ours there.
func (h Home) Contents(written []string) (ours, theirs []string) {
	known := map[string]bool{}
	for _, file := range written {
		known[file] = true
	}
	for _, name := range ownFolders {
		own, other := h.partition(name, known)
		ours, theirs = append(ours, own...), append(theirs, other...)
	}
	for _, name := range ownFiles {
		switch _, err := os.Lstat(h.Path(name)); {
		case err != nil, path.Dir(name) != ".":
		case name == "relay.log", name == PairingFile, name == formatFile, isOursOrAbsent(h.Path(name)):
			ours = append(ours, h.Path(name))
		default: // the user has put it there since the folder became a home
			theirs = append(theirs, h.Path(name))
		}
	}
	return ours, theirs
}

// partition is Contents for one file or folder.
func (h Home) partition(name string, written map[string]bool) (ours, theirs []string) {
	whole := []string{h.Path(filepath.FromSlash(name))}
	info, err := os.Lstat(whole[0])
	switch {
	case err != nil:
		return nil, nil
	case Owns(name), written[whole[0]]:
		return whole, nil
	case !info.IsDir():
		return nil, whole
	}
	entries, err := os.ReadDir(whole[0])
	for _, entry := range entries {
		own, other := h.partition(path.Join(name, entry.Name()), written)
		ours, theirs = append(ours, own...), append(theirs, other...)
	}
	switch {
	case err == nil && len(theirs) == 0 && (len(ours) > 0 || slices.Contains(ownFolders, name)):
		return whole, nil
	case len(ours) == 0:
		return nil, whole
	}
	return ours, theirs
}

// Remove deletes paths that Contents gave as ours, and the home if that leaves it empty.
func (h Home) Remove(ours []string) error {
	for _, path := range ours {
		if err := robustio.RemoveAll(path); err != nil {
			return err
		}
	}
	if info, err := os.Lstat(string(h)); err == nil && info.IsDir() { // a link to it is the user's
		_ = os.Remove(string(h)) // it fails unless the folder is empty
	}
	return nil
}
