package secrets

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// credentialNames are patterns for the end of a path, in lower case. One that ends in a slash is a folder, with all that it holds.
// All systems' layouts count everywhere: a disk may be another system's, as under WSL.
var credentialNames = split(
	// Private keys and key stores.
	".ssh/", ".gnupg/", "appdata/roaming/gnupg/", "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "ssh_host_*_key",
	"*.key", "*key.pem", "*private*.pem", "*.ppk", "*.p8", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.kdbx", ".password-store/",
	"library/keychains/", "*.keychain", "*.keychain-db", ".local/share/keyrings/", ".local/share/kwalletd/", ".pki/nssdb/",
	"appdata/*/microsoft/credentials/", "appdata/*/microsoft/protect/", "appdata/*/microsoft/vault/",
	// Environments.
	".env", ".env.*", ".env-*", ".env_*", ".envrc", "*.env", ".dev.vars",
	// Clouds and clusters.
	".aws/", ".azure/", ".oci/", ".config/gcloud/", "appdata/roaming/gcloud/", "application_default_credentials.json", "client_secret*.json",
	".boto", ".s3cfg", "rclone.conf", "doctl/config.yaml", ".fly/config.yml", ".wrangler/config/", "com.vercel.cli/auth.json", "netlify/config.json",
	".terraformrc", "terraform.rc", "credentials.tfrc.json", "*.tfstate", "*.tfstate.backup", ".pulumi/credentials.json", ".vault-token", ".databrickscfg",
	".kube/", "kubeconfig", "kubeconfig.y*ml", "*.kubeconfig", "k3s.yaml", "etc/kubernetes/*.conf", "run/secrets/",
	// Registries.
	".docker/config.json", ".dockercfg", ".dockerconfigjson", "containers/auth.json", "helm/registry/config.json",
	".npmrc", ".yarnrc.yml", ".pypirc", "pypoetry/auth.toml", ".cargo/credentials*", ".gem/credentials", "gem/credentials", ".m2/settings*.xml",
	".gradle/gradle.properties", "nuget/nuget.config", "composer/auth.json", ".composer/auth.json", "huggingface/token", ".huggingface/token",
	// Git, databases and coding agents.
	".git-credentials", ".config/git/credentials", ".netrc", "_netrc", "gh/hosts.yml", "github cli/hosts.yml", ".config/hub", "glab-cli/config.yml",
	".pgpass", "pgpass.conf", ".my.cnf", ".mylogin.cnf", ".htpasswd", "etc/shadow", "etc/shadow-",
	".pi/agent/auth.json", ".codex/auth.json", ".claude/.credentials.json", "opencode/auth.json", ".gemini/oauth_creds.json", "github-copilot/*.json",
	// Browser profiles.
	".config/google-chrome*/", ".config/chromium/", ".config/microsoft-edge*/", ".config/bravesoftware/", ".config/vivaldi/", ".config/opera/",
	".mozilla/", ".config/mozilla/", ".thunderbird/", "snap/chromium/common/chromium/", ".var/app/*/config/google-chrome/", ".var/app/*/config/chromium/",
	"application support/google/chrome*/", "application support/chromium/", "application support/microsoft edge*/", "application support/bravesoftware/",
	"application support/arc/", "application support/vivaldi/", "application support/com.operasoftware.*/", "application support/firefox/",
	"library/safari/", "library/cookies/", "*.binarycookies",
	"appdata/local/*/user data/", "appdata/local/*/*/user data/", "appdata/roaming/mozilla/", "appdata/roaming/opera software/",
	"login data", "login data for account", "local state", "key3.db", "key4.db", "cookies.sqlite",
)

// harmlessNames are exceptions to those: samples, public halves, and lists of hosts.
var harmlessNames = split("*.example", "*.example.*", "example.env", "*.sample", "sample.env", "*.template", "*.dist", "*.pub", "*pub*key.pem", "known_hosts")

// What these lead to depends on the process that asks, and the browser's own environment and open files are among it.
var processFolders = []string{"/proc/", "/dev/fd/"}

type pattern struct {
	parts  []string
	folder bool
}

func split(names ...string) (patterns []pattern) {
	for _, name := range names {
		name, folder := strings.CutSuffix(name, "/")
		patterns = append(patterns, pattern{strings.Split(name, "/"), folder})
	}
	return patterns
}

func matchesPart(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // the patterns are valid
	return matched
}

func (p pattern) matches(parts []string) bool {
	for end := len(parts); end >= len(p.parts); end-- {
		if slices.EqualFunc(p.parts, parts[end-len(p.parts):end], matchesPart) {
			return true
		}
		if !p.folder {
			break
		}
	}
	return false
}

// hasCredentialName judges a path in any system's spelling. Head is the start of the file, if that is known.
func hasCredentialName(name string, head []byte) bool {
	name = path.Clean(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
	parts := strings.Split(strings.TrimSuffix(name, "::$data"), "/")
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, ". ") // as Windows does
	}
	matches := func(p pattern) bool { return p.matches(parts) }
	isKeynote := path.Ext(name) == ".key" && bytes.HasPrefix(head, []byte("PK\x03\x04"))
	switch {
	case slices.ContainsFunc(processFolders, func(folder string) bool { return strings.HasPrefix(name, folder) }):
		return true
	case isKeynote, slices.ContainsFunc(harmlessNames, matches):
		return false
	}
	return slices.ContainsFunc(credentialNames, matches)
}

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
