package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestABlockCatchesWhatWasMeant(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("n", 32)
	rig.InSharedBrowsers(t, scenarios{
		"in calls, and in the frames that a page loads": func(s scene) {
			s.follow(`{"sites": {"deny": ["https://www.shop.test/", "facebook", "localhost", "` + long + `"]}}`)
			till := s.till()
			var frames string
			for _, host := range []string{"shop.test", "m.shop.test", "facebook.test", "www.facebook.test", long + ".test", "127.0.0.1"} {
				s.Fails(wire.Denied, "new_tab", args{"url": till.at(host, host)})
				frames += fmt.Sprintf(`<iframe src=%q></iframe>`, till.at(host, host))
			}
			s.Open(frames + fmt.Sprintf(`<iframe src=%q></iframe>`, till.at("facebook.other.test", "open")))
			s.Do("wait", args{"loadState": "load"})
			till.has("open")
		},
	}.runIn)
}

func TestTheOptionsSayWhatASiteCovers(t *testing.T) {
	t.Parallel()
	scenarios{
		"and why an entry is refused": func(s scene) {
			options := rig.OpenOwnPage(s.T, s.rig.Browser, "options.html")
			options.Says("To block sites, choose Guarded Mode")
			options.Click("Guarded Mode")
			add := func(list, entry, says string) {
				options.Fill(list, entry)
				options.Press("Enter")
				options.Says(says)
			}
			add("Blocked sites", "https://www.shop.test/", "shop.test and all its subdomains, such as www.shop.test")
			add("Blocked sites", "Bücher.test", "bücher.test and all its subdomains")
			add("Blocked sites", "localhost:3000", "This computer")
			add("Allowed sites", "www.bank.test", "but not bank.test itself")
			add("Allowed sites", "m.shop.test", "m.shop.test is also blocked")
			add("Allowed sites", "shop.*", "* can only come first")
			add("Blocked sites", "ads.test facebook", "“facebook” is not a site’s whole name")
			add("Blocked sites", "ads.test\r\nnews.test/today\r\nmail.test\r\n", "“news.test/today” names a page")
			add("Allowed sites", "news.test, BÜCHER.test", "“BÜCHER.test” is blocked. To allow it, first remove bücher.test")
			if text := options.Text(); strings.Contains(text, "xn--") {
				s.Errorf("the options say: %s", text)
			}
			for list, entry := range map[string]string{"block": "facebook", "allow": "shop.test"} {
				if rig.Local(s, s.rig.Browser, "guard.set", args{list: []string{entry}}).OK {
					s.Fatalf("%s took %s", list, entry)
				}
			}
			if blocked := s.guard("get", nil).Blocked; !slices.Equal(blocked, []string{"localhost", "shop.test", "xn--bcher-kva.test"}) {
				s.Fatalf("blocked: %q", blocked)
			}
			till := s.till()
			s.Fails(wire.Denied, "new_tab", args{"url": till.at("shop.test", "")}, "The user blocks")
			till.has()
		},
	}.runIn(t, rig.WithExtension(t, chromium.Options{}))
}
