// Package wording has the small pieces of English that replies share.
package wording

import "fmt"

// Count returns a number with its noun, as in "2 tabs".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Size returns a number of bytes in a unit that suits it.
func Size(bytes int64) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
	case bytes >= 10<<10:
		return fmt.Sprintf("%d kB", bytes>>10)
	}
	return Count(int(bytes), "byte")
}

// When returns the words if the condition holds, and otherwise nothing.
func When(condition bool, words string) string { return Either(condition, words, "") }

// Either chooses between two wordings.
func Either(condition bool, ifSo, ifNot string) string {
	if condition {
		return ifSo
	}
	return ifNot
}
