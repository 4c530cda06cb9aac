package policy

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var (
	anySite    = rapid.SampledFrom([]string{"a.test", "www.a.test", "x.a.test", "chase.com", "www.chase.com", "localhost", "127.0.0.1", "a"})
	anyDomains = rapid.Map(rapid.SliceOfN(anySite, 0, 2), func(sites []string) Domains { return sites })
	anyOpinion = rapid.Ptr(rapid.Bool(), true)
)

// anyOf also gives a list that was left out, which differs from an empty one.
func anyOf(known []Category) *rapid.Generator[[]Category] {
	return rapid.OneOf(rapid.Just[[]Category](nil), rapid.SliceOfN(rapid.SampledFrom(known), 0, 3))
}

// seldom leaves most keys out. Otherwise nearly every verdict would be a refusal.
func seldom[T any](t *rapid.T, values *rapid.Generator[T]) (value T) {
	if rapid.IntRange(0, 3).Draw(t, "given") == 3 {
		return values.Draw(t, "value")
	}
	return value
}

var anyFile = rapid.Custom(func(t *rapid.T) File {
	return File{Deny: seldom(t, anyOf(categories)), Confirm: seldom(t, anyOf(categories)), Sites: Sites{
		Allow: anyDomains.Draw(t, "allow"), Deny: seldom(t, anyDomains), Confirm: seldom(t, anyDomains),
		SensitiveSites: anyOpinion.Draw(t, "sensitive"), FirstVisit: anyOf(OnSites).Draw(t, "firstVisit"), Ask: anyOf(Askable).Draw(t, "ask"),
	}}
})

var anyRules = rapid.Custom(func(t *rapid.T) Rules {
	switches := func(known []Category) map[Category]bool {
		return seldom(t, rapid.MapOf(rapid.SampledFrom(known), rapid.Bool()))
	}
	return Rules{
		Managed: Managed{
			AllowedDomains: seldom(t, anyDomains), BlockedDomains: seldom(t, anyDomains), ConfirmDomains: seldom(t, anyDomains),
			SensitiveSites: seldom(t, anyOpinion), Ask: seldom(t, anyOf(Askable)), FirstVisit: seldom(t, anyOf(OnSites)), ActionPolicy: seldom(t, anyFile),
		},
		User: Choices{
			Guarded: rapid.Bool().Draw(t, "guarded"), SensitiveSites: seldom(t, anyOpinion), Ask: switches(Askable), FirstVisit: switches(OnSites),
			Allowed: seldom(t, anyDomains), Blocked: seldom(t, anyDomains),
		},
		Files: rapid.SliceOfN(anyFile, 0, 2).Draw(t, "files"),
	}
})

// milder reports whether a refusal or a question has gone. A question from another source is not the same: others may answer it.
func milder(after, before Verdict) bool {
	if after.Refusal != nil {
		return false
	}
	return before.Refusal != nil || slices.ContainsFunc(before.Questions, func(q Finding) bool { return !slices.Contains(after.Questions, q) })
}

func TestNothingThatAClientBringsLiftsARule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := anyRules.Draw(t, "rules")
		after := before
		after.Files = slices.Concat(before.Files, rapid.SliceOfN(anyFile, 0, 2).Draw(t, "further files"))
		after.NoSensitiveSites = rapid.Bool().Draw(t, "flag") && (before.User.Guarded || before.Managed.present())
		if before.HasSiteRules() && !after.HasSiteRules() || before.Fenced() && !after.Fenced() || after.Idle() && !before.Idle() {
			t.Fatal("the gate no longer looks at sites")
		}
		site := rapid.OneOf(anySite, rapid.SampledFrom([]string{"", LocalFiles})).Draw(t, "site")
		for _, category := range categories {
			for _, judge := range []func(Rules, string, ...Category) Verdict{Rules.Judge, Rules.JudgeSite, Rules.JudgeCategories} {
				if was, is := judge(before, site, category), judge(after, site, category); milder(is, was) {
					t.Fatalf("for %s, %q became %q", category, was, is)
				}
			}
		}
	})
}
