package policy

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWhatAnEntryCovers(t *testing.T) {
	for _, c := range []struct{ entry, both, blockedOnly, neither, kinds string }{
		{"https://WWW.Shop.test.:8443/", "www.shop.test a.www.shop.test", "shop.test m.shop.test", "workshop.test", "www domain"},
		{"www2.shop.co.uk", "www2.shop.co.uk", "shop.co.uk www.shop.co.uk", "other.co.uk", "domain domain"},
		{"www.gov.uk", "www.gov.uk", "", "nhs.gov.uk", "www domain"},
		{"www.com", "www.com", "", "shop.com", "www domain"},
		{"mail.shop.test", "mail.shop.test", "", "shop.test www.shop.test", "domain domain"},
		{" www.Bücher.test ", "www.xn--bcher-kva.test", "xn--bcher-kva.test", "bucher.test", "www domain"},
		{"facebook", "facebook", "facebook.com m.facebook.com facebook.co.uk", "notfacebook.com facebook.example.com", "ending name"},
		{"*.app", "a.app", "app.com", "app.slack.com", "ending name"},
		{"*.co.uk", "a.co.uk", "", "a.uk", "ending ending"},
		{"localhost:3000", "localhost a.localhost", "127.0.0.1 [::1] 0.0.0.0", "localhost.test", "ending computer"},
		{"::1", "[::1]", "localhost", "[::2]", "address computer"},
		{"http://192.0.2.1:81", "192.0.2.1", "", "192.0.2.11", "address address"},
	} {
		list, err := ParseDomains("sites", []string{c.entry})
		if err != nil {
			t.Fatal(err)
		}
		for site := range strings.FieldsSeq(c.both + " " + c.blockedOnly + " " + c.neither) {
			allowed, blocked := slices.Contains(strings.Fields(c.both), site), !slices.Contains(strings.Fields(c.neither), site)
			if list.Cover(site) != allowed || list.Catch(site) != blocked {
				t.Errorf("%q should allow %s: %v, and block it: %v", c.entry, site, allowed, blocked)
			}
		}
		if got := allowingCoverage(list[0], nil).Kind + " " + restrictingCoverage(list[0]).Kind; got != c.kinds {
			t.Errorf("%q is described as %q", c.entry, got)
		}
	}
}

// The user's lists are given as they are stored, which no parser sees again.
func TestEveryListThatRestrictsCatches(t *testing.T) {
	const www = `["www.shop.test"]`
	for _, c := range []struct{ managed, user, file, site, want string }{
		{"", `{"guarded":true,"blocked":` + www + `}`, "", "shop.test", "deny blocked_site by user"},
		{"", `{"guarded":true,"blocked":["facebook"]}`, "", "www.facebook.com", "deny blocked_site by user"},
		{"", "", `{"sites":{"deny":` + www + `}}`, "shop.test", "deny blocked_site by file"},
		{"", "", `{"sites":{"confirm":` + www + `}}`, "shop.test", "ask listed_site by file until allowed"},
		{"", "", `{"sites":{"confirm":` + www + `,"allow":["shop.test"]}}`, "www.shop.test", "ask listed_site by file until allowed"},
		{"", "", `{"sites":{"confirm":` + www + `,"allow":["shop.test"]}}`, "shop.test", ""},
		{`{"blockedDomains":` + www + `}`, "", "", "shop.test", "deny blocked_site by organisation"},
		{`{"confirmDomains":` + www + `}`, "", "", "shop.test", "ask listed_site by organisation"},
		{`{"actionPolicy":{"sites":{"deny":` + www + `}}}`, "", "", "shop.test", "deny blocked_site by organisation"},
		{`{"actionPolicy":{"sites":{"confirm":` + www + `}}}`, "", "", "shop.test", "ask listed_site by organisation"},
		// No allowance is widened.
		{`{"allowedDomains":` + www + `}`, "", "", "shop.test", "deny unlisted_site by organisation"},
		{`{"allowedDomains":["shop"]}`, "", "", "shop.test", "deny unlisted_site by organisation"},
		{"", `{"guarded":true,"allowed":["www.chase.com","chase"]}`, "", "chase.com", "ask sensitive_site by default until allowed"},
		{"", "", `{"sites":{"firstVisit":["read"],"allow":` + www + `}}`, "shop.test", "ask first_visit by file until allowed"},
	} {
		if got := rulesOf(t, c.managed, c.user, c.file).Judge(c.site, Read).String(); got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestTheBrowserIsToldExactlyWhatIsCaught(t *testing.T) {
	label := rapid.SampledFrom(strings.Fields("www www2 shop co com uk test localhost"))
	host := rapid.OneOf(rapid.SampledFrom(thisComputer), rapid.Map(rapid.SliceOfN(label, 1, 4),
		func(labels []string) string { return strings.Join(labels, ".") }))
	rapid.Check(t, func(t *rapid.T) {
		list, site := Domains(rapid.SliceOfN(host, 1, 3).Draw(t, "list")), host.Draw(t, "site")
		address := rapid.SampledFrom([]string{"http://", "https://kim@"}).Draw(t, "start") + site +
			rapid.SampledFrom([]string{"/", "./", ":81/", ".:81/", "/x.shop.com/", "/?http://shop.com/"}).Draw(t, "end")
		domains, patterns := list.Caught()
		told := domains.Cover(site) || slices.ContainsFunc(patterns, func(p string) bool { return regexp.MustCompile(p).MatchString(address) })
		if caught := list.Catch(site); told != caught || domains.Catch(site) != caught || list.catchLength(site) < list.coverLength(site) {
			t.Fatalf("%s is caught: %v, but the browser is told %q and %q", address, caught, domains, patterns)
		}
	})
}

func TestARefusedEntryNamesItsFault(t *testing.T) {
	for want, entries := range map[string][]string{
		"":          {"shop.test", "localhost", "http://wiki", "wiki:8080", "*.cn", ".cn", "2001:db8::1", "*://*.shop.test/*"},
		"word":      {"facebook", " FaceBook. ", "www.facebook", "淘宝", "com"},
		"path":      {"shop.test/cart", "https://shop.test/?a=1", "shop.test#top", "shop.test/to?http://a.test"},
		"wildcard":  {"*", "shop.*", "*shop.test", "192.168.*"},
		"range":     {"10.0.0.0/8", "fd00::/8"},
		"scheme":    {"ftp://shop.test", "chrome://settings", "file:///home"},
		"malformed": {"", "my shop.test", "kim@shop.test", "192.168.1", "a..test", `"shop.test"`},
	} {
		for _, entry := range entries {
			bad := CheckTyped(entry)
			if bad == nil && want != "" || bad != nil && (bad.Fault != want || advice[bad.Fault] == "") {
				t.Errorf("%q gave %+v, want %q", entry, bad, want)
			}
		}
	}
}
