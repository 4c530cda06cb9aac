package policy

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/core/wire"
)

func rulesOf(t testing.TB, managed, user string, files ...string) (r Rules) {
	t.Helper()
	var err error
	if managed != "" {
		r.Managed, err = ParseManaged([]byte(managed))
	}
	if err == nil {
		err = wire.ParseJSON([]byte(user), &r.User)
	}
	for _, text := range files {
		var file File
		if text != "" && err == nil {
			file, err = ParseFile([]byte(text))
			r.Files = append(r.Files, file)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (v Verdict) String() string {
	if v.Refusal != nil {
		return fmt.Sprintf("deny %s by %s", v.Refusal.Reason, v.Refusal.Source)
	}
	var asked []string
	for _, q := range v.Questions {
		question := fmt.Sprintf("ask %s by %s", q.Reason, q.Source)
		if q.Always {
			question += " until allowed"
		}
		asked = append(asked, question)
	}
	return strings.Join(asked, ", ")
}

func TestPrecedence(t *testing.T) {
	const on, bank, shop = `{"guarded":true}`, "www.chase.com", "a.shop.test"
	for _, c := range []struct {
		managed, user, file string
		site                string
		of                  Category
		want                string
	}{
		// Trusted Local Mode
		{"", "", "", bank, Input, ""},
		{"", "", "", shop, Purchase, ""},
		{"", `{"blocked":["shop.test"],"ask":{"download":true}}`, "", shop, Download, ""},
		{"", "", `{}`, bank, Purchase, ""},
		// The defaults
		{"", on, "", bank, Read, "ask sensitive_site by default until allowed"},
		{"", on, "", "notchase.com", Read, ""},
		{"", on, "", shop, Purchase, "ask purchase by default"},
		{"", on, "", shop, PaymentInput, "ask payment_input by default"},
		{"", on, "", shop, PasswordInput, ""},
		{"", on, "", shop, Download, ""},
		{"", on, "", shop, Eval, ""},
		// A file adds to the defaults, in either mode
		{"", "", `{"sites":{"sensitiveSites":true}}`, bank, Read, "ask sensitive_site by file until allowed"},
		{"", on, `{"sites":{"sensitiveSites":false}}`, bank, Read, "ask sensitive_site by default until allowed"},
		{"", on, `{"sites":{"allow":["chase.com"]}}`, bank, Read, "ask sensitive_site by default until allowed"},
		{"", "", `{"sites":{"sensitiveSites":true,"allow":["chase.com"]}}`, bank, Read, ""},
		{"", on, `{"sites":{"ask":["purchase"]}}`, shop, Purchase, "ask purchase by default"},
		{"", on, `{"sites":{"allow":["shop.test"]}}`, shop, Purchase, "ask purchase by default"},
		{"", on, `{"sites":{"allow":["shop.test"]}}`, "other.test", Read, ""},
		{"", on, `{"sites":{"ask":[]}}`, shop, Purchase, "ask purchase by default"},
		{"", "", `{"sites":{"ask":["download"]}}`, shop, Download, "ask download by file"},
		{"", "", `{"deny":["eval"],"confirm":["eval"]}`, "", Eval, "deny category by file"},
		{"", "", `{"confirm":["eval"],"sites":{"allow":["shop.test"]}}`, shop, Eval, "ask category by file"},
		{"", "", `{"deny":["purchase"]}`, shop, Purchase, "deny category by file"},
		{"", "", `{"sites":{"confirm":["shop.test"]}}`, shop, Read, "ask listed_site by file until allowed"},
		{"", "", `{"sites":{"confirm":["shop.test"],"allow":["shop.test"]}}`, shop, Read, ""},
		{"", "", `{"sites":{"confirm":["a.shop.test"],"allow":["shop.test"]}}`, shop, Read, "ask listed_site by file until allowed"},
		{"", "", `{"sites":{"firstVisit":["input"]}}`, shop, Input, "ask first_visit by file until allowed"},
		{"", "", `{"sites":{"firstVisit":["input"]}}`, shop, Read, ""},
		{"", "", `{"sites":{"firstVisit":["read"]}}`, shop, Navigation, "ask first_visit by file until allowed"},
		{"", "", `{"sites":{"firstVisit":["input"]}}`, "", Input, ""},
		{"", "", `{"sites":{"firstVisit":["input"]}}`, LocalFiles, Input, "ask first_visit by file"},
		{"", "", `{"sites":{"firstVisit":["input"],"allow":["shop.test"]}}`, shop, Input, ""},
		// The user, over a file
		{"", `{"allowed":["shop.test"]}`, `{"sites":{"confirm":["shop.test"],"firstVisit":["read"]}}`, shop, Read, ""},
		{"", `{"guarded":true,"allowed":["chase.com"]}`, "", bank, Purchase, "ask purchase by default"},
		{"", `{"guarded":true,"sensitiveSites":true}`, `{"sites":{"sensitiveSites":false,"allow":["chase.com"]}}`, bank, Read,
			"ask sensitive_site by user until allowed"},
		{"", `{"guarded":true,"sensitiveSites":false}`, `{"sites":{"sensitiveSites":true}}`, bank, Read, ""},
		{"", `{"guarded":true,"ask":{"purchase":true}}`, `{"sites":{"ask":[]}}`, shop, Purchase, "ask purchase by user"},
		{"", `{"guarded":true,"ask":{"purchase":false}}`, `{"sites":{"ask":["purchase"]}}`, shop, Purchase, ""},
		{"", `{"guarded":true,"firstVisit":{"read":true}}`, `{"sites":{"allow":["shop.test"]}}`, shop, Read, "ask first_visit by user until allowed"},
		// The organisation, over all and in either mode
		{`{"sensitiveSites":true}`, "", `{"sites":{"allow":["chase.com"]}}`, bank, Read, "ask sensitive_site by organisation until allowed"},
		{`{"sensitiveSites":true}`, `{"allowed":["chase.com"]}`, "", bank, Read, ""},
		{`{"sensitiveSites":false}`, `{"guarded":true,"sensitiveSites":true}`, "", bank, Read, ""},
		{`{"confirmDomains":["shop.test"]}`, `{"allowed":["shop.test"]}`, `{"sites":{"allow":["shop.test"]}}`, shop, Read, "ask listed_site by organisation"},
		{`{"ask":["download"]}`, `{"guarded":true,"ask":{"download":false}}`, "", shop, Download, "ask download by organisation"},
		{`{"ask":[]}`, on, "", shop, Purchase, ""},
		{`{"firstVisit":["eval"]}`, "", "", shop, Eval, "ask first_visit by organisation until allowed"},
		{`{"actionPolicy":{"sites":{"firstVisit":["read"]}}}`, `{"guarded":true,"firstVisit":{"input":true}}`, "", shop, Input,
			"ask first_visit by user until allowed, ask first_visit by organisation until allowed"},
		{`{"allowedDomains":[]}`, "", "", shop, Read, ""},
		{`{"allowedDomains":["shop.test"]}`, "", "", shop, Read, ""},
		{`{"allowedDomains":["shop.test"]}`, "", "", "", History, ""},
		{`{"allowedDomains":["shop.test"]}`, `{"allowed":["chase.com"]}`, "", bank, Read, "deny unlisted_site by organisation"},
		{`{"allowedDomains":["shop.test"]}`, "", "", LocalFiles, Read, "deny unlisted_site by organisation"},
		{`{"allowedDomains":["chase.com"]}`, on, "", bank, Read, "ask sensitive_site by default until allowed"},
		{`{"actionPolicy":{"confirm":["eval"]}}`, "", `{"deny":["upload"]}`, shop, Eval, "ask category by organisation"},
		{`{"actionPolicy":{"confirm":["eval"]}}`, "", `{"deny":["upload"]}`, shop, Upload, "deny category by file"},
		{`{"actionPolicy":{"sites":{"ask":["download"]}}}`, on, "", shop, Purchase, "ask purchase by default"},
		{`{"actionPolicy":{"sites":{"allow":["chase.com"]}}}`, `{"guarded":true,"sensitiveSites":true}`, "", bank, Read, ""},
		// A block beats an allowance
		{`{"allowedDomains":["shop.test"],"blockedDomains":["a.shop.test"]}`, "", "", shop, Read, "deny blocked_site by organisation"},
		{`{"actionPolicy":{"sites":{"allow":["shop.test"]}}}`, `{"guarded":true,"blocked":["shop.test"]}`, "", shop, Read, "deny blocked_site by user"},
		{"", `{"guarded":true,"allowed":["a.shop.test"]}`, `{"sites":{"deny":["shop.test"]}}`, shop, Read, "deny blocked_site by file"},
	} {
		if got := rulesOf(t, c.managed, c.user, c.file).Judge(c.site, c.of).String(); got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestAClientDropsOnlyTheListThatAFileAskedFor(t *testing.T) {
	const file = `{"sites":{"sensitiveSites":true}}`
	for _, c := range []struct {
		managed, user string
		want          int
	}{{"", "", 0}, {"", `{"guarded":true}`, 1}, {`{"sensitiveSites":true}`, "", 1}} {
		rules := rulesOf(t, c.managed, c.user, file)
		rules.NoSensitiveSites = true
		if len(rules.Judge("chase.com", Read).Questions) != c.want {
			t.Errorf("%+v gave %q", c, rules.Judge("chase.com", Read))
		}
	}
}

func TestIdleOnlyWithoutAnyRule(t *testing.T) {
	if !rulesOf(t, "{}", `{"allowed":["a.test"]}`).Idle() || rulesOf(t, `{"ask":[]}`, "").Idle() || rulesOf(t, "", "", "{}").Idle() {
		t.Error("Idle is wrong")
	}
}
