//go:build apps

package errands

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"pi-browser/testharness/apps"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/pwtest"
	"pi-browser/testharness/rig/testbrowser"
)

// A page without a server is asked for its state before Playwright closes it.
const stateKeeper = `import { test } from "@playwright/test";
import "./errand.ts";
test.afterEach(async ({ page }) => test.info().attach("state", { body: String(await page.evaluate(%q)) }));`

// exportAll runs each routine as a Playwright test, with other inputs on freshly seeded apps, and a login that pi-browser has saved.
func exportAll(t *testing.T, folder string) {
	g := apps.StartAnother(t)
	b, start := startOurs(t)
	g.SignIn(t, b)
	ask := func(t *testing.T, tool string, a args) {
		_, err := start(t, &transcript{}, "").(piBrowser).ask(tool, a)
		rig.Check(t, err)
	}
	login := testbrowser.TempDir(t) + "/login.json"
	ask(t, "browser_state", args{"action": "save", "path": login, "all": true})
	for _, e := range errandsOn(t, g, b) {
		t.Run(e.name, func(t *testing.T) {
			changed := variants[e.name].of(e, g)
			if fmt.Sprint(changed.state(t)) == changed.want {
				t.Fatal("the errand is done before it begins")
			}
			project := pwtest.NewProject(t)
			ask(t, "browser_routine", args{"action": "export", "path": routineOf(folder, e), "to": project.Path("errand.ts")})
			project.Write(t, "errand.spec.ts", fmt.Sprintf(stateKeeper, "JSON.stringify("+cmp.Or(e.inPage, "null")+")"))
			env := []string{"STORAGE_STATE=" + login}
			for name, value := range otherInputs(t, e) {
				env = append(env, fmt.Sprintf("ROUTINE_%s=%s", strings.ToUpper(name), value))
			}
			result := project.Run(t, env...)["errand"]
			if result.Status != "passed" {
				t.Fatalf("the test has %s: %s", result.Status, result.Errors)
			}
			if e.inPage != "" {
				changed.state = func(testing.TB) any { return string(result.Attachments[len(result.Attachments)-1].Body) }
			}
			rig.Check(t, changed.await(t, testbrowser.Patience))
		})
	}
}
