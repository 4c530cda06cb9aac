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
