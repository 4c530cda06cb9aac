package pi

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestASourcePackageIsBuiltWithPisBash(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	in := install(t, home)
	in.write(t, "settings.json", fmt.Sprintf(`{"defaultProvider": "mock", "defaultModel": "m", "shellPath": "~/bash", "extensions": [%s]}`,
		wire.JSON(rig.Root("pi", "src", "index.ts"))))
	// It stands in for the build, and names the program that is built already.
	bash := filepath.Join(filepath.Dir(string(home.Home)), "bash")
	rig.Check(t, os.WriteFile(bash, fmt.Appendf(nil, "#!/bin/sh\necho \"$*\" >\"$0.ran\"\necho '%s'\n", rig.Dist(t, "pi-browser")), 0o700))
	in.start(t).chrome("setup", "Load unpacked")
	rig.Has(t, rig.Read(t, bash+".ran"), "./build.sh cached")
}
