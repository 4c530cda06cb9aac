package mask

import (
	"slices"
	"strings"
	"unicode"
)

// MarkAcross finds the secrets of a text that comes in parts, and marks those that their own part does not give away.
// It returns the parts that it has changed, by their index.
func MarkAcross(parts []string) map[int]string {
	var changed map[int]string
	eachWithPieces(parts, func(whole string) []span { return find(whole, false) }, func(i int, pieces []span) {
		if slices.EqualFunc(pieces, find(parts[i], false), samePlace) {
			return
		}
		if changed == nil {
			changed = map[int]string{}
		}
		changed[i] = markAll(parts[i], pieces)
	})
	return changed
}

// Finder returns where each of the secrets that it knows starts and ends in a text, in order.
type Finder func(text string) [][2]int

// HideAcross masks the known secrets that run through several parts of a text: the first piece becomes ***, and the others go.
// It returns every part that has a secret or a piece of one, by its index.
func HideAcross(parts []string, known Finder) map[int]string {
	var holders map[int]string
	findKnown := func(whole string) (secrets []span) {
		for _, place := range known(whole) {
			secrets = append(secrets, span{from: place[0], to: place[1]})
		}
		return secrets
	}
	eachWithPieces(parts, findKnown, func(i int, pieces []span) {
		if holders == nil {
			holders = map[int]string{}
		}
		holders[i] = rewrite(parts[i], pieces, func(piece span) string {
			switch {
			case piece.isRest:
				return ""
			case piece.goesOn:
				return Masked
			}
			return parts[i][piece.from:piece.to]
		})
	})
	return holders
}

// eachWithPieces calls visit for each part that a secret covers some of. White space between parts counts as one space, as on a page.
func eachWithPieces(parts []string, findIn func(whole string) []span, visit func(i int, pieces []span)) {
	var whole strings.Builder
	places := make([]span, len(parts)) // of the trimmed parts in the whole
	apart := false
	for i, part := range parts {
		words := strings.TrimSpace(part)
		apart = apart || indentOf(part) > 0
		if apart && words != "" {
			whole.WriteByte(' ')
		}
		places[i] = span{from: whole.Len(), to: whole.Len() + len(words)}
		whole.WriteString(words)
		if words != "" {
			apart = !strings.HasSuffix(part, words)
		}
	}
	secrets := findIn(whole.String())
	if len(secrets) == 0 {
		return
	}
	for i, place := range places {
		for len(secrets) > 0 && secrets[0].to <= place.from {
			secrets = secrets[1:]
		}
		if pieces := piecesAt(place, secrets, indentOf(parts[i])); len(pieces) > 0 {
			visit(i, pieces)
		}
	}
}

// piecesAt returns what the first secrets cover of a place, counted from the start of a part with that indent.
func piecesAt(place span, secrets []span, indent int) (pieces []span) {
	shift := indent - place.from
	for _, s := range secrets {
		from, to := max(s.from, place.from), min(s.to, place.to)
		if from >= to {
			break
		}
		pieces = append(pieces, span{from: from + shift, to: to + shift, isRest: s.from < from, goesOn: to < s.to})
	}
	return pieces
}

func samePlace(a, b span) bool { return a.from == b.from && a.to == b.to }

func indentOf(text string) int { return len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace)) }
