//go:build apps

package apps

import (
	"embed"
	"testing"

	"pi-browser/testharness/rig"
)

// User is the administrator of Gitea and of WordPress, and Password is that of every account.
const (
	User     = "tessa"
	Password = "made-up-Passw0rd"
)

//go:embed testdata
var testdata embed.FS

// readTestdata returns a file of the testdata folder.
func readTestdata(t testing.TB, name string) string {
	t.Helper()
	content, err := testdata.ReadFile("testdata/" + name)
	rig.Check(t, err)
	return string(content)
}
