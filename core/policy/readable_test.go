package policy

import "testing"

func TestReadableSpellsOutOnlyLookalikes(t *testing.T) {
	for name, lookalike := range map[string]bool{
		"shop.example": false, "192.0.2.1": false, "[::1]": false, "www.bücher.example": false, "例子.example": false, "пример.рф": false,
		"\u0430pple.example": true, "\u0430\u0440\u0440\u04cf\u0435.example": true, "w\u0131ki.example": true, "bank.example\u30cepay.test": true,
	} {
		site, want := SiteOf("http://"+name), name
		if lookalike {
			want += " (" + site + ")"
		}
		if got := Readable(site); got != want {
			t.Errorf("%s reads %q, want %q", site, got, want)
		}
	}
}
