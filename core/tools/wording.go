package tools

import "fmt"

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func size(bytes int64) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
	case bytes >= 10<<10:
		return fmt.Sprintf("%d kB", bytes>>10)
	}
	return count(int(bytes), "byte")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// sayBlocked tells how many entries a listing lacks because the session's rules block their sites.
func (c *call) sayBlocked(leftOut int, noun string) {
	if leftOut > 0 {
		c.say("[%s on blocked sites left out]", count(leftOut, noun))
	}
}
