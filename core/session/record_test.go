package session

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// withSample returns a browser that has the sample of version 1 in its storage, and the tabs that it speaks of.
func withSample(t *testing.T) *fakeBrowser {
	b := newFakeBrowser()
	t.Cleanup(func() { b.stop() })
	var entries map[string]wire.RawJSON
	if err := wire.ParseJSON(must(os.ReadFile("../port/testdata/storage-1.json")), &entries); err != nil {
		t.Fatal(err)
	}
	delete(entries, "pairing") // the worker's
	for key, entry := range entries {
		b.storage[key] = string(entry)
	}
	b.groups[1000] = &port.Group{ID: 1000, WindowID: 1, Title: "Agents · Invoices"}
	b.add("https://example.com/").GroupID = 1000
	b.add("https://example.com/theirs")
	b.add("about:blank#pi-SAMPLE2345")
	return b
}

func TestTheSampleOfVersion1IsReadWhole(t *testing.T) {
	b := withSample(t)
	sample := maps.Clone(b.storage)
	if err := b.start(); err != nil {
		t.Fatal(err)
	}
	k := b.browser
	if mine := k.book.TabsOf("second"); !slices.Equal(mine, []int{2, 3}) {
		t.Errorf("the session that was opening a tab has %v", mine)
	}
	delete(k.book.Tabs, 3)
	k.book.Opening[b.tabs[3].URL] = "second"
	for key, read := range map[string]any{"settings": k.Settings(), "ledger": k.book, "guard": k.Approvals.Rules().User, "guard.records": k.Approvals.View().Records} {
		var want struct {
			Data any `json:"data"`
		}
		var got any
		if wire.ParseJSON([]byte(sample[key]), &want) != nil || wire.ParseJSON(wire.JSON(read), &got) != nil || !cmp.Equal(want.Data, got) {
			t.Errorf("%s (-stored +read)\n%s", key, cmp.Diff(want.Data, got))
		}
		delete(sample, key)
	}
	if len(sample) > 0 {
		t.Errorf("nothing reads %v", sample)
	}
}

func TestNewerDataIsRefusedAndKept(t *testing.T) {
	for key := range withSample(t).storage {
		b := withSample(t)
		b.storage["settings"] = "" // which a core that starts fills in
		b.storage[key] = `{"data":["of another shape"],"version":2}`
		before := maps.Clone(b.storage)
		if err := b.start(); !wire.HasCode(err, wire.Unsupported) || !maps.Equal(b.storage, before) {
			t.Errorf("a newer %s gave %v, and left %v", key, err, b.storage)
		}
	}
}

func TestDamagedDataGivesWayToWhatIsSafe(t *testing.T) {
	for _, damaged := range []string{`{"version":1,"data":{"gro`, `{"version":1,"data":7}`, `{"version":1}`, `{"data":{}}`} {
		b := withSample(t)
		for key := range b.storage {
			b.storage[key] = damaged
		}
		if err := b.start(); err != nil {
			t.Fatalf("%s: %v", damaged, err)
		}
		if k := b.browser; len(k.book.Tabs) > 0 || !k.Approvals.Rules().User.Guarded || k.Settings().GroupName != "Pi" || len(k.Approvals.View().Records) > 0 {
			t.Errorf("%s gave %+v, %+v and %+v", damaged, k.book, k.Approvals.View(), k.Settings())
		}
	}
	for _, unsound := range []string{`null`, `{"tabs":null}`, `{"sessions":{"a":null}}`, `{"tabs":{"1":null}}`, `{"tabs":{"1":{"session":"gone","targetId":"target1"}}}`} {
		b := withSample(t)
		b.storage["ledger"] = `{"version":1,"data":` + unsound + `}`
		if err := b.start(); err != nil || len(b.browser.book.Tabs)+len(b.browser.book.Sessions) > 0 {
			t.Fatalf("%s gave %v", unsound, err)
		}
		must(b.session("a", wire.ClientPi).Open(true, ""))
	}
}
