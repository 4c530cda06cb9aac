package mask

import (
	"slices"
	"strings"
	"unicode"
)

// MarkAcross finds the secrets of a text that comes in parts, and marks those that their own part does not give away.
// It returns the parts that it has changed, by their index. White space between parts counts as one space, as on a page.
func MarkAcross(parts []string) map[int]string {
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
	secrets := find(whole.String(), false)
	if len(secrets) == 0 {
		return nil
	}
	changed := map[int]string{}
	for i, place := range places {
		for len(secrets) > 0 && secrets[0].to <= place.from {
			secrets = secrets[1:]
		}
		if pieces := piecesAt(place, secrets, indentOf(parts[i])); len(pieces) > 0 && !slices.EqualFunc(pieces, find(parts[i], false), samePlace) {
			changed[i] = markAll(parts[i], pieces)
		}
	}
	return changed
}

// piecesAt returns what the first secrets cover of a place, counted from the start of a part with that indent.
func piecesAt(place span, secrets []span, indent int) (pieces []span) {
	shift := indent - place.from
	for _, s := range secrets {
		from, to := max(s.from, place.from), min(s.to, place.to)
		if from >= to {
			break
		}
		pieces = append(pieces, span{from: from + shift, to: to + shift})
	}
	return pieces
}

func samePlace(a, b span) bool { return a.from == b.from && a.to == b.to }

func indentOf(text string) int { return len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace)) }
