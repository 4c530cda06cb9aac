package policy

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSpellingsOfASite(t *testing.T) {
	for want, addresses := range map[string][]string{
		"bank.test": {
			"https://bank.test", "HTTP://BANK.Test:8443/a?b#c", "https://bank.test./", "https://bank.test.:1", "https://a:b@c@bank.test/@x",
			`https:\\bank.test\@x.test`,
			"https:bank.test", "https://bank%2Etest", "https://ｂａｎｋ。test", "https://ba\u00adnk.test", "https://bank.test?@x.test",
			"blob:https://bank.test/1", "view-source:http://bank.test",
		},
		"xn--bcher-kva.test": {"https://bücher.test", "https://BU\u0308CHER.test", "https://XN--BCHER-KVA.test", "https://b%C3%BCcher.test"},
		"xn--fa-hia.test":    {"https://faß.test"},
		"a_b.r3---x.test":    {"http://a_b.r3---x.test"},
		"127.0.0.1":          {"http://127.0.0.1.:80", "http://[::ffff:127.0.0.1]"},
		"[::1]":              {"http://[0:0::1]:80/", "http://[::1]"},
		Unreadable:           {"http://2130706433", "http://0x7f.1", "http://0177.0.0.1", "http://127.1", "http://", "http://a b", "http://a%2fb.test"},
		LocalFiles:           {"file:///etc/hosts", "FILE://host/x"},
		InlineData:           {"data:text/html,https://bank.test"},
		"":                   {"about:blank", "chrome-error://chromewebdata/", "blob:null/1", "", strings.Repeat("blob:", 1e5)},
	} {
		for _, address := range addresses {
			if got := SiteOf(address); got != want {
				t.Errorf("%.60q is %q, want %q", address, got, want)
			}
		}
	}
}

func TestDomainsAsPeopleWriteThem(t *testing.T) {
	for _, entry := range []string{"bücher.test", " Bücher.TEST. ", "*.bücher.test", ".xn--bcher-kva.test", "https://bücher.test:8443/",
		"*://*.bücher.test/*"} {
		domains, err := ParseDomains("deny", []string{entry, entry})
		if err != nil || !slices.Equal(domains, Domains{"xn--bcher-kva.test"}) {
			t.Errorf("%q gave %q, %v", entry, domains, err)
		}
	}
	for _, entry := range []string{"", "*", "a.*.test", "a.test/admin", "a.test, b.test", "a..test", "ftp://a.test", "me@a.test", "10.0.0.0/8"} {
		if domains, err := ParseDomains("deny", []string{"a.test", entry}); err == nil || !strings.Contains(err.Error(), "deny[1]") {
			t.Errorf("%q gave %q, %v", entry, domains, err)
		}
	}
	for site, want := range map[string]bool{"a.test": true, "x.y.a.test": true, "ba.test": false, "a.test.evil.test": false, "test": false, "": false} {
		if (Domains{"a.test"}).Cover(site) != want {
			t.Errorf("a.test covers %q: want %v", site, want)
		}
	}
}

func TestASiteIsSpelledOneWay(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Fields(`a B ü ß 银 . 。 : 80 @ / \ % %2e [ ] :: - _ xn-- 0x ? #`))
	rapid.Check(t, func(t *rapid.T) {
		if site := SiteOf("https://" + strings.Join(rapid.SliceOf(pieces).Draw(t, "address"), "")); IsHost(site) && SiteOf("https://"+site) != site {
			t.Fatalf("%q becomes %q", site, SiteOf("https://"+site))
		}
	})
}

func TestSensitiveListIsTidy(t *testing.T) {
	for _, domain := range sensitive() {
		_, parent, _ := strings.Cut(domain, ".")
		if SiteOf("https://"+domain) != domain || isSensitive(parent) {
			t.Errorf("%s is not canonical, or another entry covers it", domain)
		}
	}
	for site, want := range map[string]bool{
		"mybank.icbc.com.cn": true, "direct.bk.mufg.jp": true, "secure.login.gov": true, "a.bank": true,
		"www.gov.uk": false, "qq.com": false, "js.stripe.com": false, "bank.test": false,
	} {
		if isSensitive(site) != want {
			t.Errorf("%s: want %v", site, want)
		}
	}
}
