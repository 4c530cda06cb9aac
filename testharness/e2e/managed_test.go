package e2e

import (
	"strings"
	"testing"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestManagedPolicy(t *testing.T) {
	t.Parallel()
	options, _ := withBank(t)
	r, replace := rig.Managed(t, options, `{
		"allowedDomains": ["app.test", "Vault.test", "example.bank"], "blockedDomains": ["admin.app.test"], "confirmDomains": ["vault.test"],
		"sensitiveSites": true, "ask": ["purchase"], "disabledAgents": ["codex"], "actionPolicy": {"deny": ["eval"]}
	}`)
	scenarios{
		"1 it applies from the first call, outside Guarded Mode too": func(s scene) {
			till := s.till()
			s.Fails(wire.Denied, "new_tab", args{"url": till.at("admin.app.test", "")}, "organisation")
			s.follow(`{"deny": ["history"], "sites": {"allow": ["other.test", "vault.test", "example.bank"], "ask": []}}`)
			s.Fails(wire.Denied, "new_tab", args{"url": "file:///"}, "local files")
			s.Fails(wire.Denied, "new_tab", args{"url": s.redirect(till.at("other.test", ""))}, "only some sites")
			s.Do("navigate", args{"url": s.rig.Site.Page(till.checkout() + `<iframe src="` + till.at("other.test", "") + `"></iframe>`)})
			s.Fails(wire.Denied, "evaluate", args{"expression": "1"})
			s.Fails(wire.Denied, "history", nil)
			s.held("purchase", "click", args{"target": "#buy"})
			s.NoSensitiveSites = true
			s.held("sensitive_site", "new_tab", toBank)
			till.has()
		},
		"2 neither the user nor a terminal lifts it": func(s scene) {
			for _, change := range []args{{"sensitiveSites": false}, {"ask": args{"purchase": false}}} {
				if rig.Local(s, s.rig.Browser, "guard.set", change).OK {
					s.Fatalf("%v was taken", change)
				}
			}
			if view := s.guard("set", args{"allow": []string{"vault.test"}}); !view.SensitiveSites.Locked || view.FirstVisit["read"].Locked || len(view.Managed.AllowedDomains) != 3 {
				s.Fatalf("the guard is %+v", view)
			}
			s.Client = wire.ClientCLI
			id := s.held("listed_site", "new_tab", args{"url": s.elsewhere("vault.test", "Balance")})
			approved := s.Last
			s.Fails(wire.Denied, wire.Answer, port.Answer{ID: id, Answer: wire.AnswerOnce})
			if s.Last = approved; len(approved.Error.Answers) > 0 {
				s.Fatal("a terminal is offered answers")
			}
			s.Do("confirm", s.allow(), "Balance")
		},
		"2 the options show it as locked": lockedInOptions,
		"3 it turns agents away": func(s scene) {
			for variable, status := range map[string]int{"CODEX_THREAD_ID=1": 1, "CLAUDECODE=1": 0} {
				command := s.rig.Command(s, "call", "tabs")
				command.Env = append(command.Env, variable)
				if result := rig.Finish(s, command); result.Status != status || status == 1 && !strings.Contains(result.Stderr, "agent codex") {
					s.Errorf("with %s: %+v", variable, result)
				}
			}
		},
		"4 one that cannot be used stops everything": func(s scene) {
			replace(`{"actionPolicy": {"denny": ["eval"]}}`)
			testbrowser.Eventually(s, "the new policy", func() bool { return !(<-s.Start(testbrowser.Context(s), "tabs", nil)).OK })
			s.Fails(wire.Denied, "new_tab", nil, "actionPolicy.denny", "administrator")
		},
	}.runIn(t, r)
}

func TestPolicyThatRefusesTheDebugger(t *testing.T) {
	t.Parallel()
	const blockedHost = `{"ExtensionSettings": {"*": {"runtime_blocked_hosts": ["*://bank.test"]}}}`
	under := func(t *testing.T, policy, features string) scene {
		options, _ := rig.UnderPolicy(t, policy)
		options.Args = []string{features}
		r := rig.WithExtension(t, options)
		return scene{t, r.Agent(t), r}
	}
	// A call that went on trying would outlast the test's patience.
	patiently := func(url string) args { return args{"url": url, "timeoutMs": 2 * testbrowser.Patience.Milliseconds()} }
	for name, policy := range map[string]string{"runtime_blocked_hosts": blockedHost, "DisableScreenshots": `{"DisableScreenshots": true}`} {
		t.Run(name, func(t *testing.T) {
			s := under(t, policy, "--enable-features=ExtensionDebuggerStrictPolicyRestrictions")
			s.Fails(wire.Denied, "new_tab", patiently(s.rig.Site.Page(counter)), name, "administrator", "do not retry")
			s.Lacks("browser_navigate")
			s.Do(wire.TurnEnd, nil)
			if tabs := rig.Tabs(t, s.rig.Browser); len(tabs) != 1 {
				t.Fatalf("the turn's end left %+v", tabs)
			}
			rig.Has(t, s.rig.Run(t, "doctor").Stdout, name)
		})
	}
	t.Run("DeveloperToolsAvailability", func(t *testing.T) {
		options, replace := rig.UnderPolicy(t, `{}`) // or the test could not start the browser
		a := rig.WithExtension(t, options).Agent(t)
		replace(`{"DeveloperToolsAvailability": 2}`)
		testbrowser.Eventually(t, "the new policy", func() bool { return !a.Try("extract", args{"urls": []string{"about:blank"}}).OK })
		a.Fails(wire.Denied, "new_tab", patiently("http://app.test/"), "DeveloperToolsAvailability", "administrator")
	})
	t.Run("on one site", func(t *testing.T) {
		s := under(t, blockedHost, "--disable-features=ExtensionDebuggerStrictPolicyRestrictions")
		user := rig.UserOpens(t, s.rig.Browser, s.elsewhere("bank.test", "Balance"))
		s.Do("claim_tab", claimArgs(user), "runtime_blocked_hosts", "Other sites work")
		s.Fails(wire.Unsupported, "navigate", patiently(s.elsewhere("bank.test", "Payments")), "runtime_blocked_hosts")
		s.Do("navigate", args{"url": s.rig.Site.Page(counter)}, `button "Go"`)
		s.Fails(wire.NavigationFailed, "new_tab", patiently(s.elsewhere("bank.test", "Payments")), "runtime_blocked_hosts")
	})
}
