package mask

import (
	"slices"
	"strings"
)

// issuers gives the ranges of a card's first four digits, and its usual length.
var issuers = []struct {
	low, high string
	length    int
}{
	{"4000", "4999", 16},                       // Visa
	{"5100", "5599", 16}, {"2221", "2720", 16}, // Mastercard
	{"3400", "3499", 15}, {"3700", "3799", 15}, // American Express
	{"6011", "6011", 16}, {"6440", "6599", 16}, // Discover, RuPay
	{"3528", "3589", 16},                                             // JCB
	{"3000", "3059", 14}, {"3600", "3699", 14}, {"3800", "3999", 14}, // Diners Club
	{"6200", "6299", 16}, {"6200", "6299", 19}, // UnionPay
	{"2200", "2204", 16},                                             // Mir
	{"5018", "5038", 16}, {"6304", "6304", 16}, {"6759", "6763", 16}, // Maestro
}

// One number in ten passes the Luhn check by chance, so one that is called something else is left alone.
var (
	otherNumbers = strings.Fields(`order invoice tracking id ref reference serial imei transaction ticket booking confirmation receipt shipment timestamp`)
	fillerWords  = strings.Fields(`no nr num number code is`)
)

const (
	shortestCard = 13
	longestCard  = 19
	widestGap    = 3 // further spaces between groups, as some fields format them
)

// card masks the card number that starts at i, if one does.
func (s *scanner) card(i int) (next int) {
	if s.at(i) < '2' || s.at(i) > '6' || s.skip(i, isDigit) < i+4 {
		return 0
	}
	var buffer [longestCard]byte
	digits := buffer[:0]
	// Each group may be the last, since a date or a code can follow.
	for at := i; ; {
		end := s.skip(at, isDigit)
		if end-at < 3 && len(digits) < 12 || end == at || len(digits)+end-at > longestCard {
			return 0
		}
		digits = append(digits, s.text[at:end]...)
		if isCard(digits, at > i) && s.standsAlone(i, end) && !s.hasOtherLabel(i) {
			return s.add(s.asNumber(span{from: i, to: end, tail: string(digits[len(digits)-4:])}))
		}
		if at == i && end-at != 4 {
			return 0
		}
		at = end + s.separatorAt(end)
		at = min(s.skip(at, func(c byte) bool { return c == ' ' }), at+widestGap)
	}
}

func (s *scanner) separatorAt(i int) (length int) {
	for _, separator := range []string{" ", "-", "+", "\u00a0", "\u2009", "\u202f"} {
		if s.has(i, separator) {
			return len(separator)
		}
	}
	return 0
}

// isCard takes any length of a number that is written in groups, as few but those of cards are.
func isCard(digits []byte, grouped bool) bool {
	if len(digits) < shortestCard {
		return false
	}
	sum := 0
	for i, digit := range digits {
		value := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			value = value*2%10 + value/5
		}
		sum += value
	}
	if sum%10 != 0 {
		return false
	}
	for _, issuer := range issuers {
		fits := len(digits) == issuer.length || grouped && (len(digits) == 16 || len(digits) == longestCard)
		if start := string(digits[:4]); fits && start >= issuer.low && start <= issuer.high {
			return true
		}
	}
	return false
}

// standsAlone reports whether digits are no part of a fraction, a path, an IBAN or some longer code.
func (s *scanner) standsAlone(from, to int) bool {
	before, after := s.at(from-1), s.at(to)
	fraction := before == '.' && isDigit(s.at(from-2))
	goesOn := isAlphanumeric(after) || after == '_' || oneOf(after, ".-") && isAlphanumeric(s.at(to+1))
	return before != '/' && !fraction && !goesOn && !s.inIBAN(from)
}

// inIBAN reports whether the groups of four before i start with a country and two digits.
func (s *scanner) inIBAN(i int) bool {
	const group, mostGroups = len("DE12 "), 4
	for start := i - group; start >= max(i-mostGroups*group, 0) && s.text[start+4] == ' '; start -= group {
		if all(s.text[start:start+2], isUpper) && all(s.text[start+2:start+4], isDigit) {
			return true
		}
	}
	return false
}

// hasOtherLabel reports whether the words before i name another kind of number, as in "Order no. " or `"orderId": "`.
func (s *scanner) hasOtherLabel(i int) bool {
	const longestLabel = 32
	words := wordsOf(s.text[s.skipBack(i, longestLabel, func(c byte) bool { return !isDigit(c) && !oneOf(c, "\n,|&") }):i])
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fillerWords, word) })
	return len(words) > 0 && slices.Contains(otherNumbers, words[len(words)-1]) && !slices.Contains(words, "card")
}

// wordsOf splits at whatever is no letter, and within camelCase, and returns the words in lower case.
func wordsOf(text string) (words []string) {
	start := 0
	for i := 0; i <= len(text); i++ {
		letter := i < len(text) && isLetter(text[i])
		if letter && (i == start || !isUpper(text[i]) || !isLower(text[i-1])) {
			continue
		}
		if i > start {
			words = append(words, strings.ToLower(text[start:i]))
		}
		start = i
		if !letter {
			start++
		}
	}
	return words
}

var withoutSeparators = strings.NewReplacer(" ", "", "-", "", "+", "", "%20", "", "\u00a0", "")

// cardTail returns the last four digits of what is long enough to be a card's number, or nothing.
func cardTail(value string) string {
	digits := withoutSeparators.Replace(value)
	if len(digits) < shortestCard || len(digits) > longestCard || !all(digits, isDigit) {
		return ""
	}
	return digits[len(digits)-4:]
}
