// Package policy decides whether an action goes ahead, waits for a person or is refused. It holds no state.
package policy

import "slices"

// Category is a kind of thing that a call does.
type Category string

// The categories of tools.
const (
	Read        Category = "read"
	Tabs        Category = "tabs"
	Navigation  Category = "navigation"
	Input       Category = "input"
	Eval        Category = "eval"
	Upload      Category = "upload"
	Download    Category = "download"
	DownloadURL Category = "download_url" // from an address that the call gave
	Clipboard   Category = "clipboard"
	History     Category = "history"
	State       Category = "state" // saving and loading logins
)

// The categories that input has by the element it goes to.
const (
	PaymentInput  Category = "payment_input"
	PasswordInput Category = "password_input"
	Purchase      Category = "purchase"
)

var (
	// Askable are the categories that can be set to ask every time, even on allowed sites.
	Askable = []Category{PaymentInput, Purchase, PasswordInput, Download}
	// OnSites are the categories that can be set to ask on a new site.
	OnSites = []Category{Read, Navigation, Input, Eval, Upload, Download, DownloadURL}

	categories = slices.Concat(OnSites, []Category{Tabs, Clipboard, History, State, PaymentInput, PasswordInput, Purchase})
)

// Choices are what the user has set in the extension. What they have not set is nil or absent, and left to the defaults, which a file can only tighten.
// Only Allowed counts outside Guarded Mode.
type Choices struct {
	Guarded        bool              `json:"guarded"`
	SensitiveSites *bool             `json:"sensitiveSites,omitzero"`
	Ask            map[Category]bool `json:"ask,omitempty"`
	FirstVisit     map[Category]bool `json:"firstVisit,omitempty"`
	Allowed        Domains           `json:"allowed,omitempty"`
	Blocked        Domains           `json:"blocked,omitempty"`
}

// Source is who a rule comes from.
type Source string

// The sources, by precedence.
const (
	ByOrganisation Source = "organisation"
	ByUser         Source = "user"
	ByFile         Source = "file"
	ByDefault      Source = "default"
)

// The reasons of a Finding, beside the Askable categories.
const (
	SensitiveSite = "sensitive_site"
	ListedSite    = "listed_site" // one that a policy says to ask about
	FirstVisit    = "first_visit"
	OfCategory    = "category"
	BlockedSite   = "blocked_site"
	UnlistedSite  = "unlisted_site" // not among the only ones allowed
)

// Finding is a rule that an action runs into.
type Finding struct {
	Reason   string   `json:"reason"`
	Site     string   `json:"site"`
	Category Category `json:"category"`
	Source   Source   `json:"source"`
	// Always says that allowing the site would put an end to the question.
	Always bool `json:"always"`
}

// Verdict is empty if the action goes ahead.
type Verdict struct {
	Refusal   *Finding
	Questions []Finding
}

// Rules are all that applies to one call.
type Rules struct {
	Managed Managed
	User    Choices
	// Files are those that the session has been given. Each applies by itself, so none lifts another, or what holds without any.
	Files []File
	// NoSensitiveSites is the client's wish to do without the built-in list. It counts only where files are the sole source of rules.
	NoSensitiveSites bool
}

// Idle reports whether there is no rule at all.
func (r Rules) Idle() bool { return !r.turnedOn() && len(r.Files) == 0 }

// turnedOn reports whether the user or the organisation has asked for a gate.
func (r Rules) turnedOn() bool { return r.User.Guarded || r.Managed.present() }

// Judge gives the verdict on an action of these categories. The site is empty for one that concerns none.
func (r Rules) Judge(site string, of ...Category) Verdict { return r.judge(site, of, of) }

// JudgeSite is Judge by the rules about sites alone.
func (r Rules) JudgeSite(site string, of ...Category) Verdict { return r.judge(site, of, nil) }

// JudgeCategories is Judge without the questions about sites.
func (r Rules) JudgeCategories(site string, of ...Category) Verdict { return r.judge(site, nil, of) }

func (r Rules) judge(site string, onSite, of []Category) Verdict {
	if refusal := r.refusal(site, of); refusal != nil {
		return Verdict{Refusal: refusal}
	}
	var verdict Verdict
	for _, file := range r.files() {
		for _, question := range slices.Concat(r.siteQuestions(file, site, onSite), r.categoryQuestions(file, site, of)) {
			if !slices.Contains(verdict.Questions, question) {
				verdict.Questions = append(verdict.Questions, question)
			}
		}
	}
	return verdict
}

// Blocks returns the rule that shuts a site out, or nil.
func (r Rules) Blocks(site string) *Finding { return r.refusal(site, nil) }

// files starts with an empty one, so that every question that is asked without a file is asked with it.
func (r Rules) files() []File { return append([]File{{}}, r.Files...) }

// refusal looks at every source, since a block beats an allowance whoever gave either.
func (r Rules) refusal(site string, of []Category) *Finding {
	if only := r.Managed.AllowedDomains; len(only) > 0 && site != "" && !only.Cover(site) {
		return &Finding{Reason: UnlistedSite, Site: site, Source: ByOrganisation}
	}
	for _, d := range r.denials() {
		if d.sites.Catch(site) {
			return &Finding{Reason: BlockedSite, Site: site, Source: d.source}
		}
		if i := slices.IndexFunc(of, func(c Category) bool { return slices.Contains(d.categories, c) }); i >= 0 {
			return &Finding{Reason: OfCategory, Site: site, Category: of[i], Source: d.source}
		}
	}
	return nil
}

type denial struct {
	source     Source
	sites      Domains
	categories []Category
}

func (r Rules) denials() []denial {
	m := r.Managed
	all := []denial{{ByOrganisation, m.BlockedDomains, nil}, {ByOrganisation, m.ActionPolicy.Sites.Deny, m.ActionPolicy.Deny}}
	if r.User.Guarded {
		all = append(all, denial{ByUser, r.User.Blocked, nil})
	}
	for _, file := range r.Files {
		all = append(all, denial{ByFile, file.Sites.Deny, file.Deny})
	}
	return all
}

// Fence returns the list that catches what the session's tabs may not load and, if there is one, the list that covers all that they may.
func (r Rules) Fence() (blocked, only Domains) {
	for _, d := range r.denials() {
		blocked = append(blocked, d.sites...)
	}
	return blocked, r.Managed.AllowedDomains
}

// Fenced reports whether any site is blocked.
func (r Rules) Fenced() bool {
	blocked, only := r.Fence()
	return len(blocked)+len(only) > 0
}

// HasSiteRules reports whether any site is blocked or asks first.
func (r Rules) HasSiteRules() bool {
	return r.Fenced() || len(r.Managed.ConfirmDomains)+len(r.Managed.ActionPolicy.Sites.Confirm) > 0 || slices.ContainsFunc(r.files(), func(file File) bool {
		sensitive, _ := r.sensitiveSites(file)
		return sensitive || len(file.Sites.Confirm) > 0 || slices.ContainsFunc(OnSites, func(c Category) bool { on, _ := r.firstVisit(file, c); return on })
	})
}

func (r Rules) siteQuestions(file File, site string, of []Category) (questions []Finding) {
	if site == "" || len(of) == 0 {
		return nil
	}
	org := r.Managed.ActionPolicy.Sites
	if r.Managed.ConfirmDomains.Catch(site) || org.Confirm.catchLength(site) > org.Allow.coverLength(site) {
		questions = append(questions, Finding{Reason: ListedSite, Site: site, Category: of[0], Source: ByOrganisation})
	}
	if org.Allow.Cover(site) || r.User.Allowed.Cover(site) {
		return questions
	}
	ask := func(reason string, category Category, source Source) {
		// A file's allowance reaches only that file's own questions.
		if source != ByFile || !file.Sites.Allow.Cover(site) || reason == ListedSite {
			questions = append(questions, Finding{reason, site, category, source, IsHost(site)})
		}
	}
	if on, source := r.sensitiveSites(file); on && isSensitive(site) {
		ask(SensitiveSite, of[0], source)
	}
	if file.Sites.Confirm.catchLength(site) > file.Sites.Allow.coverLength(site) {
		ask(ListedSite, of[0], ByFile)
	}
	// Each source asks once: who may answer depends on who asks.
	var asking []Source
	for _, category := range slices.Concat(of, []Category{Read}) { // every reply tells of the site
		if on, source := r.firstVisit(file, category); on && !slices.Contains(asking, source) {
			asking = append(asking, source)
			ask(FirstVisit, category, source)
		}
	}
	return questions
}

func (r Rules) categoryQuestions(file File, site string, of []Category) (questions []Finding) {
	for _, category := range of {
		finding := Finding{Reason: OfCategory, Site: site, Category: category}
		if slices.Contains(Askable, category) {
			finding.Reason = string(category)
		}
		switch on, source := r.ask(file, category); {
		case slices.Contains(r.Managed.ActionPolicy.Confirm, category):
			finding.Source = ByOrganisation
		case on:
			finding.Source = source
		case slices.Contains(file.Confirm, category):
			finding.Source = ByFile
		default:
			continue
		}
		questions = append(questions, finding)
	}
	return questions
}
