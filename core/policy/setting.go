package policy

import (
	"cmp"
	"slices"
)

// setting returns the value of the first source that sets one. What Guarded Mode turns on by default comes before a file.
func (r Rules) setting(organisation, user, file *bool, usual bool) (bool, Source) {
	switch {
	case organisation != nil:
		return *organisation, ByOrganisation
	case user != nil && r.User.Guarded:
		return *user, ByUser
	case usual && r.User.Guarded:
		return true, ByDefault
	case file != nil:
		return *file, ByFile
	}
	return false, ByDefault
}

// listed returns whether a list has a category, or nil if the list was left out.
func listed(list []Category, category Category) *bool {
	if list == nil {
		return nil
	}
	return new(slices.Contains(list, category))
}

// added is listed for a list that can only turn a rule on: it returns true or nil.
func added(list []Category, category Category) *bool {
	if slices.Contains(list, category) {
		return new(true)
	}
	return nil
}

func chosen(choices map[Category]bool, category Category) *bool {
	if on, ok := choices[category]; ok {
		return &on
	}
	return nil
}

func (r Rules) sensitiveSites(file File) (bool, Source) {
	organisation := cmp.Or(r.Managed.SensitiveSites, r.Managed.ActionPolicy.Sites.SensitiveSites)
	on, source := r.setting(organisation, r.User.SensitiveSites, file.Sites.SensitiveSites, true)
	return on && (r.turnedOn() || !r.NoSensitiveSites), source
}

func (r Rules) ask(file File, c Category) (bool, Source) {
	organisation := cmp.Or(added(r.Managed.ActionPolicy.Sites.Ask, c), listed(r.Managed.Ask, c))
	return r.setting(organisation, chosen(r.User.Ask, c), listed(file.Sites.Ask, c), c == PaymentInput || c == Purchase)
}

func (r Rules) firstVisit(file File, c Category) (bool, Source) {
	organisation := cmp.Or(added(r.Managed.ActionPolicy.Sites.FirstVisit, c), listed(r.Managed.FirstVisit, c))
	return r.setting(organisation, chosen(r.User.FirstVisit, c), listed(file.Sites.FirstVisit, c), false)
}

// Switch is a setting as the options show it. One that is not locked counts only in Guarded Mode.
type Switch struct {
	On     bool `json:"on"`
	Locked bool `json:"locked"`
}

// Switches are the settings of Guarded Mode. Ask has each of Askable, and FirstVisit each of OnSites.
type Switches struct {
	SensitiveSites Switch              `json:"sensitiveSites"`
	Ask            map[Category]Switch `json:"ask"`
	FirstVisit     map[Category]Switch `json:"firstVisit"`
}

// Switches returns the settings as they are, or would be, in Guarded Mode with no file.
func (r Rules) Switches() Switches {
	r.User.Guarded = true
	show := func(on bool, source Source) Switch { return Switch{on, source == ByOrganisation} }
	s := Switches{show(r.sensitiveSites(File{})), map[Category]Switch{}, map[Category]Switch{}}
	for _, c := range Askable {
		s.Ask[c] = show(r.ask(File{}, c))
	}
	for _, c := range OnSites {
		s.FirstVisit[c] = show(r.firstVisit(File{}, c))
	}
	return s
}
