package quote

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const fenceStart = "<page-"

// FenceCost is the number of characters that Fence adds.
const FenceCost = len("<page-1234>\n\n</page-1234>")

// Fence returns text of several lines between two tags, with its refs defused and otherwise as it is, so that it can be copied.
// The tags have a number that the text does not, so the text cannot close them.
func Fence(text string) string {
	text = Defuse(strings.TrimSuffix(text, "\n"))
	number := 1000 + rand.IntN(9000)
	for strings.Contains(text, fmt.Sprintf("page-%d>", number)) {
		number = 10*number + rand.IntN(10)
	}
	return fmt.Sprintf("%s%d>\n%s\n</page-%[2]d>", fenceStart, number, text)
}

// CloseFence ends the fence that a reply's text was cut in, if it was cut in one.
func CloseFence(text string) string {
	closing := ""
	for line := range strings.Lines(text) {
		if closing == "" && strings.HasPrefix(line, fenceStart) && strings.HasSuffix(line, "\n") {
			closing = "</" + strings.TrimSuffix(line[1:], "\n")
		} else if strings.TrimSuffix(line, "\n") == closing {
			closing = ""
		}
	}
	if closing == "" {
		return text
	}
	return text + "\n" + closing
}
