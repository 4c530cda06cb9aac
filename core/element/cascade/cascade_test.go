package cascade

import "testing"

func TestLogicalPropertiesFollowTheWritingMode(t *testing.T) {
	for _, c := range [][4]string{
		{"horizontal-tb", "rtl", "margin-inline-start", "margin-right"},
		{"horizontal-tb", "ltr", "inset-block-end", "bottom"},
		{"horizontal-tb", "ltr", "border-end-start-radius", "border-bottom-left-radius"},
		{"horizontal-tb", "ltr", "--inline-size", "--inline-size"},
		{"vertical-rl", "ltr", "border-block-start-width", "border-right-width"},
		{"vertical-rl", "ltr", "border-start-end-radius", "border-bottom-right-radius"},
		{"vertical-lr", "ltr", "max-inline-size", "max-height"},
		{"sideways-lr", "ltr", "padding-inline-start", "padding-bottom"},
	} {
		if got := physical(c[0], c[1])(c[2]); got != c[3] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
