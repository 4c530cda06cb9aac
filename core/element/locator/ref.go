package locator

import (
	"strconv"
	"strings"
)

// Ref returns the number of a snapshot's ref, written e12, @e12, [e12], ref=e12 or [ref=e12].
func Ref(target string) (number int, ok bool) {
	ref := strings.TrimSpace(target)
	if strings.HasPrefix(ref, "[") && strings.HasSuffix(ref, "]") {
		ref = ref[1 : len(ref)-1]
	}
	for _, prefix := range []string{"e", "@e", "ref=e"} {
		if digits, found := strings.CutPrefix(ref, prefix); found {
			if parsed, err := strconv.ParseUint(digits, 10, 31); err == nil {
				return int(parsed), true
			}
		}
	}
	return 0, false
}
