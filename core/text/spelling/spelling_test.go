package spelling

import "testing"

func TestClosest(t *testing.T) {
	known := []string{"tab", "table", "button", "getByText", "getByTestId", "größe"}
	for word, want := range map[string]string{
		"buton":       "button",
		"BUTTON":      "button",
		"tba":         "tab",
		"tabl":        "tab",
		"tabel":       "table",
		"getByTestID": "getByTestId",
		"getbytxt":    "getByText",
		"grösse":      "größe",
		"link":        "",
		"x":           "",
		"":            "",
	} {
		if got, ok := Closest(word, known); got != want || ok != (want != "") {
			t.Errorf("Closest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
