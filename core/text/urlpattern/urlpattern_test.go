package urlpattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestAWildcardMatchesAllThatItsPatternDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(alphabet string, length int) (text string) {
		for range length {
			text += string(alphabet[random.IntN(len(alphabet))])
		}
		return text
	}
	matched := 0
	for range 5000 {
		pattern, url := text(`ab/*?\|`, 1+random.IntN(4)), "http://"+text(`ab/?\*`, 8)
		if matches, _ := Matcher(pattern); !matches(url) {
			continue
		}
		matched++
		wildcard := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(Wildcard(pattern)))
		if !regexp.MustCompile("^" + wildcard + "$").MatchString(url) {
			t.Fatalf("%s matches %s, but %s does not", pattern, url, Wildcard(pattern))
		}
	}
	if matched < 500 {
		t.Fatalf("only %d patterns matched", matched)
	}
}
