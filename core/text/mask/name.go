package mask

import (
	"slices"
	"strings"
)

// kind is what a name says of its value. From secretName on, the value is a secret.
type kind int

const (
	plainName     kind = iota
	ambiguousName      // a secret if its value is long, as OAuth's code is and a country's is not
	secretName         // a token, a key or the like
	passwordName
	cardName
	cardCodeName
	cookieName
	authorizationName
)

const (
	longestName       = 80
	shortestAmbiguous = 16
)

// A secret is known by how its name ends, so that token_type and max_tokens are none. The first match counts.
var endings = []struct {
	kind  kind
	words []string
}{
	{plainName, strings.Fields(`pagetoken nexttoken continuationtoken paginationtoken synctoken annonce`)},
	{secretName, strings.Fields(`secret token apikey accesskey privatekey secretkey subscriptionkey authkey sessionkey credential credentials
		signature sessionid sessid csrf xsrf nonce jwt assertion codeverifier samlresponse`)},
	{passwordName, strings.Fields(`password passwd passphrase passcode passwort pwd`)},
	{cardName, strings.Fields(`cardnumber cardnum cardno ccnumber ccnum`)},
	{cardCodeName, strings.Fields(`cvv cvc cccsc securitycode cardcode`)},
	{cookieName, []string{"cookie"}},
	{authorizationName, []string{"authorization"}},
}

// These are too short or too common to go by as endings.
var wholeNames = map[string]kind{
	"auth": secretName, "xauth": secretName, "sig": secretName, "sid": secretName, "otp": secretName, "totp": secretName,
	"pass": passwordName, "pw": passwordName, "pin": passwordName, "csc": cardCodeName,
	"code": ambiguousName, "key": ambiguousName, "ticket": ambiguousName, "session": ambiguousName,
}

// kindOf reads apiKey, X-Api-Key and user[api_key] alike.
func kindOf(name string) kind {
	letters := fold(name)
	if letters == "" {
		return plainName
	}
	last := letters[len(letters)-1] // comparing it first spares most calls
	for _, group := range endings {
		if slices.ContainsFunc(group.words, func(word string) bool { return word[len(word)-1] == last && strings.HasSuffix(letters, word) }) {
			return group.kind
		}
	}
	return wholeNames[fold(name[strings.LastIndexAny(name, "[.")+1:])]
}

// fold returns a name's letters in lower case, without what tells a repeated password from the first.
func fold(name string) string {
	letters := make([]byte, 0, longestName)
	for i := range len(name) {
		if isLetter(name[i]) {
			letters = append(letters, name[i]|0x20)
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(string(letters), "confirmation"), "confirm")
}

// Fewer than secretName has, since a field called token or signature mostly holds neither.
var keyFields = strings.Fields(`secret apikey secretkey apitoken accesstoken authorization authorizationheader`)

// SecretField reports whether a text field is for a card's number or code, a password or a key, by its attributes and its label.
func SecretField(attribute func(name string) string, label string) bool {
	names := append(strings.Fields(attribute("autocomplete")), attribute("name"), attribute("id"), label)
	return slices.ContainsFunc(names, func(name string) bool {
		k := kindOf(name)
		isKey := slices.ContainsFunc(keyFields, func(ending string) bool { return strings.HasSuffix(fold(name), ending) })
		return isKey || k == cardName || k == cardCodeName || k == passwordName && !hasSuffixFold(name, "pin") // a PIN can be a postcode
	})
}

func isNamePart(c byte) bool { return isWord(c) || c == '.' || c == '[' || c == ']' }

// isPlaceholder reports whether a value only says where a secret would go, as in documentation and templates.
func isPlaceholder(value string) bool {
	if value == "" || value == "%s" || strings.Trim(value, "xX.…*") == "" {
		return true
	}
	variable := strings.TrimPrefix(value, "$")
	upperCase := all(variable, func(c byte) bool { return isUpper(c) || c == '_' })
	lower := strings.ToLower(value[:min(len(value), len("your_"))])
	return upperCase && (variable != value || strings.Contains(value, "_")) || lower == "your_" || lower == "your-" ||
		strings.HasPrefix(value, "${") || strings.HasPrefix(value, "$(") || strings.HasPrefix(value, "{{") ||
		oneOf(value[0], "{[<") && oneOf(value[len(value)-1], "}]>") && all(value[1:len(value)-1], func(c byte) bool { return isLetter(c) || oneOf(c, "_-. ") })
}
