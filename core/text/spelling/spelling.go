// Package spelling finds the word that a typo stands for.
package spelling

import "strings"

// Closest returns the known word that is the fewest edits from word, ignoring
// case, and whether it is near enough to suggest. The first of equals wins.
func Closest(word string, known []string) (string, bool) {
	typed := []rune(strings.ToLower(word))
	best, limit := "", max(1, len(typed)/3)
	for _, candidate := range known {
		meant := []rune(strings.ToLower(candidate))
		if max(len(typed)-len(meant), len(meant)-len(typed)) > limit {
			continue
		}
		if edits := distance(typed, meant); edits <= limit && edits < len(typed) {
			best, limit = candidate, edits-1
		}
	}
	return best, best != ""
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
