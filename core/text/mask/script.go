package mask

import (
	"slices"
	"strings"
)

// In a statement, the strings after one of these words, or after the name of a secret, may be what is entered or signed in with.
var enteringWords = strings.Fields(`value fill type insert exec login signin sign authenticate btoa`)

// The argument of these says where, not what.
var findingWords = strings.Fields(`selector all id name closest event`)

// Script masks what Data does in an agent's JavaScript, and the strings that it enters or signs in with.
// Selectors and addresses stay, since a person judges the script by them.
func Script(source string) string {
	s := scanner{text: source}
	entering, lastWord := false, ""
	for i := 0; i < len(source); {
		switch c := source[i]; {
		case isLetter(c):
			end := s.skip(i, func(c byte) bool { return isAlphanumeric(c) || c == '_' })
			words := wordsOf(source[i:end])
			entering, lastWord, i = entering || suggestsSecret(source[i:end]), words[len(words)-1], end
		case isQuote(c):
			content, next := s.stringAt(i)
			value, before := source[content.from:content.to], s.at(s.skipBack(i, 8, isSpace)-1)
			place := before == '(' && slices.Contains(findingWords, lastWord) || strings.HasPrefix(value, "/") || strings.Contains(value, "://")
			label := s.at(s.skip(next, isBlank)) == ':' || all(value, isLetter) && before == '(' && s.at(next) == ',' && suggestsSecret(value)
			if entering && oneOf(before, "(,=:[+") && !place && !label {
				s.add(content)
			}
			entering, i = entering || suggestsSecret(value), next
		default:
			entering = entering && c != ';'
			i++
		}
	}
	return Data(replace(source, s.found))
}

func suggestsSecret(text string) bool {
	return kindOf(text) >= secretName ||
		slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(enteringWords, word) || kindOf(word) >= secretName })
}
