package relay

import (
	"os"
	"strings"
	"testing"

	"pi-browser/relay/home"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

func TestKeepingNamedSecrets(t *testing.T) {
	t.Parallel()
	h := launchingHome(t, "default")
	set := func(value string, args ...string) rig.Result {
		cmd := h.Command(t, append([]string{"secret", "set"}, args...)...)
		cmd.Stdin = strings.NewReader(value)
		return rig.Finish(t, cmd)
	}
	expect(t, h.Run(t, "secret", "list"), 0, "No secret")
	file := h.Path(home.SecretsFile)
	rig.Check(t, os.WriteFile(file, []byte(rig.Read(t, rig.Root("relay/home/testdata/named-secrets-1.json"))), 0o644))
	expect(t, set(strings.Repeat("x", 4097), "dev", "app.test"), 2, "1 to 4096")
	expect(t, set("two lines\nof text", "dev", "app.test"), 2, "one line")
	expect(t, set("made-up-77a", "dev", "test"), 2, "only a part")
	expect(t, set("made-up-77a\n", "dev", "http://app.test"), 0, "Stored dev")
	listed := h.Run(t, "secret", "list", "--json")
	expect(t, listed, 0, `"shop"`, "https://shop.example", "http://localhost:3000", `"dev"`)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 || strings.Contains(listed.Stdout, "made-up") {
		t.Errorf("others can read the file, or the list has a value: %v", err)
	}
	rig.Has(t, rig.Read(t, file), "made-up-9f3")

	expect(t, h.Run(t, "--launch", "open", site.New(t).Page(`<input oninput="document.title = value == 'made' + '-up-77a'">`)), 0)
	expect(t, h.Run(t, "fill", "input", "--from-secret", "dev"), 0, `"***"`)
	expect(t, h.Run(t, "eval", "document.title"), 0, "true")
	expect(t, h.Run(t, "secret", "remove", "dev"), 0)
	expect(t, h.Run(t, "fill", "input", "--from-secret", "dev"), 1, "No secret has that name")

	const damaged = `{"version":1,"secrets":[{"name":"shop","value":"made-up-9f3`
	rig.Check(t, os.WriteFile(file, []byte(damaged), 0o600))
	if expect(t, set("made-up-77a", "dev", "app.test"), 1, "is damaged"); rig.Read(t, file) != damaged {
		t.Error("the damaged file was replaced")
	}
}
