package oracle

import (
	"slices"
	"sort"
)

// align pairs the page's words with the reply's, in order, and returns the reply's index for each or -1.
// As in a patience diff, phrases that occur once on both sides are paired first, so only the short stretches between them cost more than linear time.
func align(page []word, reply []printed) []int {
	pairs := slices.Repeat([]int{-1}, len(page))
	from := pair{}
	for _, anchor := range append(increasing(uniquePhrases(page, reply)), pair{len(page), len(reply)}) {
		alignStretch(page[from.page:anchor.page], reply[from.reply:anchor.reply], pairs[from.page:], from.reply)
		if anchor.page < len(page) {
			pairs[anchor.page] = anchor.reply
		}
		from = pair{anchor.page + 1, anchor.reply + 1}
	}
	return pairs
}

type pair struct{ page, reply int }

// uniquePhrases pairs the middle words of the phrases that are painted once and printed once.
func uniquePhrases(page []word, reply []printed) (found []pair) {
	type phrase [5]string
	const middle, several = 2, -1
	index := func(count int, text func(int) string) map[phrase]int {
		places := map[phrase]int{}
		for i := middle; i+middle < count; i++ {
			key := phrase{text(i - 2), text(i - 1), text(i), text(i + 1), text(i + 2)}
			if _, seen := places[key]; seen {
				places[key] = several
			} else {
				places[key] = i
			}
		}
		return places
	}
	var painted []int
	for i, w := range page {
		if w.duty != hidden && !w.isName {
			painted = append(painted, i)
		}
	}
	inReply := index(len(reply), func(i int) string { return reply[i].text })
	for key, i := range index(len(painted), func(i int) string { return page[painted[i]].text }) {
		if j, ok := inReply[key]; ok && i != several && j != several {
			found = append(found, pair{painted[i], j})
		}
	}
	slices.SortFunc(found, func(a, b pair) int { return a.page - b.page })
	return found
}

// increasing returns the longest chain of pairs that is in order in the reply too.
func increasing(pairs []pair) []pair {
	ends, previous := []int{-1}, make([]int, len(pairs)) // ends[n] is the last pair of the best chain of n
	for i, p := range pairs {
		length := sort.Search(len(ends)-1, func(k int) bool { return pairs[ends[k+1]].reply >= p.reply })
		if previous[i] = ends[length]; length+1 == len(ends) {
			ends = append(ends, i)
		}
		ends[length+1] = i
	}
	var chain []pair
	for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
		chain = append(chain, pairs[i])
	}
	slices.Reverse(chain)
	return chain
}

// alignStretch finds the common subsequence of the greatest weight. Of equal ones it takes that with the most neighbours kept together.
func alignStretch(page []word, reply []printed, pairs []int, offset int) {
	width := len(reply) + 1
	best := make([]duty, (len(page)+1)*width)
	paired := func(i, j int) duty {
		if page[i].text != reply[j].text {
			return -1
		}
		weight := 4 * page[i].duty
		for _, step := range []int{-1, 1} {
			if a, b := i+step, j+step; min(a, b) >= 0 && a < len(page) && b < len(reply) && page[a].text == reply[b].text {
				weight++
			}
		}
		return weight + best[(i+1)*width+j+1]
	}
	for i := range slices.Backward(page) {
		for j := range slices.Backward(reply) {
			best[i*width+j] = max(paired(i, j), best[(i+1)*width+j], best[i*width+j+1])
		}
	}
	for i, j := 0, 0; i < len(page) && j < len(reply); {
		switch best[i*width+j] {
		case paired(i, j):
			pairs[i] = offset + j
			i, j = i+1, j+1
		case best[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
}
