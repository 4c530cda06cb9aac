package aria

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryNativeRoleHasItsCandidates(t *testing.T) {
	for tag, role := range rolesByTag {
		if !slices.Contains(strings.Split(CandidateCSS(role), ","), tag) {
			t.Errorf("the candidates for %s leave out %s", role, tag)
		}
	}
}

func TestRoleDoesNotAllocate(t *testing.T) {
	doc := largeTable(t, 10)
	if count := testing.AllocsPerRun(20, func() {
		for _, n := range doc.Nodes {
			Role(n)
		}
	}); count > 0 {
		t.Errorf("allocated %v times", count)
	}
}

func BenchmarkRolesOf100000Elements(b *testing.B) {
	doc := largeTable(b, 10000)
	for b.Loop() {
		for _, n := range doc.Nodes {
			Role(n)
		}
	}
}
