package release

import (
	"archive/zip"
	"image/png"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

type manifest struct {
	Version     string            `json:"version"`
	Key         *string           `json:"key"`
	Icons       map[string]string `json:"icons"`
	Permissions []string          `json:"permissions"`
	Hosts       []string          `json:"host_permissions"`
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	rig.Check(t, wire.ParseJSON([]byte(text), &value))
	return value
}

func unzip(t *testing.T, path string) string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	rig.Check(t, err)
	defer archive.Close()
	dir := t.TempDir()
	rig.Check(t, os.CopyFS(dir, archive))
	return dir
}

func wantPicture(t *testing.T, files map[string]string, name string, width, height int) {
	t.Helper()
	if size, err := png.DecodeConfig(strings.NewReader(files[name])); err != nil || size.Width != width || size.Height != height {
		t.Errorf("%s is %d by %d, and should be %d by %d (%v)", name, size.Width, size.Height, width, height, err)
	}
}

func TestStoreZipsMeetTheStoresRules(t *testing.T) {
	t.Parallel()
	listing := tree(t, unzip(t, released(t, "store-listing.zip")))
	wantPicture(t, listing, "logo.png", 300, 300)
	wantPicture(t, listing, "tile.png", 440, 280)
	wantPicture(t, listing, "screenshot.png", 1280, 800)
	rig.Has(t, listing["privacy.md"], "# Privacy")

	for _, store := range []string{"chrome-web-store.zip", "edge-add-ons.zip"} {
		files := tree(t, unzip(t, released(t, store)))
		m := parse[manifest](t, files["manifest.json"])
		if m.Key != nil || m.Version != wire.Version || files["pairing.json"] != "" {
			t.Errorf("%s should have the version, and no key or pairing: %+v", store, m)
		}
		for _, size := range []int{16, 48, 128} {
			wantPicture(t, files, m.Icons[string(wire.JSON(size))], size, size)
		}
		for _, language := range []string{"en", "zh_CN"} {
			summary := parse[map[string]map[string]any](t, files["_locales/"+language+"/messages.json"])["description"]["message"].(string)
			_, description, _ := strings.Cut(listing["store.md"], "```text "+language+"\n")
			description, _, _ = strings.Cut(description, "```")
			if short, long := utf8.RuneCountInString(summary), utf8.RuneCountInString(description); short > 132 || long < 250 || long > 10_000 {
				t.Errorf("in %s, the summary has %d characters and the description %d", language, short, long)
			}
		}
	}
}

func TestEachPermissionHasAReason(t *testing.T) {
	m := parse[manifest](t, rig.Read(t, rig.Root("extension", "manifest.json")))
	_, table, _ := strings.Cut(rig.Read(t, rig.Root("docs", "store.md")), "\n## Permissions\n")
	table, _, _ = strings.Cut(table, "\n## ")
	var explained []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(.+?)` \\| .{20,1000} \\|$").FindAllStringSubmatch(table, -1) {
		explained = append(explained, row[1])
	}
	if diff := cmp.Diff(slices.Concat(m.Permissions, m.Hosts), explained); diff != "" || len(explained) == 0 {
		t.Errorf("(-manifest +docs/store.md)\n%s", diff)
	}
}

// With no key it has another id, as it will in a store.
func TestStoreZipPairsAndWorks(t *testing.T) {
	t.Parallel()
	u, program := newUser(t), rig.Dist(t, "pi-browser")
	panel := rig.OpenOwnPage(t, rig.LaunchWith(t, chromium.Options{}, unzip(t, released(t, "chrome-web-store.zip"))), "panel.html")
	panel.Fill("Pairing code", u.run(program, "pair"))
	panel.Press("Enter")
	u.AwaitBrowsers(t, 1)
	s := newShop(t)
	u.run(program, "open", s.url)
	u.order(program, s)
}
