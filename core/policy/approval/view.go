package approval

import (
	"slices"
	"strings"
	"time"

	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/mask"
)

const keptRecords = 200

// View is what the extension's pages show.
type View struct {
	Guarded bool `json:"guarded"`
	policy.Switches
	Allowed []string `json:"allowed"`
	Blocked []string `json:"blocked"` // these count only in Guarded Mode

	// Managed has the keys that the organisation has set, which apply in either mode.
	// While there is a ManagedFault, every call is refused.
	Managed      policy.Managed `json:"managed"`
	ManagedFault string         `json:"managedFault,omitempty"`

	Pending []Request `json:"pending"` // oldest first
	Records []Record  `json:"records"` // latest first
}

// Request is a call that ran into a rule. Its Finding is the gravest of them, and says Always only if all do.
//
// The reason of a question is sensitive_site, listed_site, first_visit, category, payment_input, purchase, password_input or download.
// That of a refusal is blocked_site, unlisted_site or category. The site is empty for a call that concerns none.
type Request struct {
	ID      string `json:"id,omitempty"`
	Time    int64  `json:"time"` // in Unix milliseconds
	Session string `json:"session"`
	Client  string `json:"client"`
	Tab     int    `json:"tabId,omitzero"`
	policy.Finding
	Tool string `json:"tool"` // without its prefix
	// Detail is outside text: the element with the sums beside it, an address, a script or file names. It is never what would be typed,
	// and the store masks it before it shows or stores it.
	Detail string `json:"detail,omitempty"`
}

// MaskedDetail returns the detail without its secrets.
func (r Request) MaskedDetail() string {
	if r.Tool == "evaluate" || r.Tool == "wait" {
		return mask.Script(r.Detail)
	}
	return mask.Data(r.Detail)
}

// readable returns the request for a person's eyes, with its site in its own script.
func (r Request) readable() Request {
	name := policy.Readable(r.Site)
	if !strings.Contains(name, r.Site) { // a lookalike keeps its ASCII spelling
		r.Detail = strings.ReplaceAll(r.Detail, r.Site, name)
	}
	r.Site = name
	return r
}

// Record is what became of a request.
type Record struct {
	Request
	Outcome string `json:"outcome"` // once, always, decline, or one of those below
}

// The outcomes that are not a person's answer.
const (
	Refused   = "refused"
	Withdrawn = "withdrawn"
	Expired   = "expired"
)

// View returns the current settings, held calls and records.
func (s *Store) View() View {
	s.mu.Lock()
	defer s.mu.Unlock()
	view := View{
		Guarded: s.choices.Guarded, Switches: policy.Rules{Managed: s.managed, User: s.choices}.Switches(),
		Allowed: s.choices.Allowed, Blocked: s.choices.Blocked, Managed: s.managed, ManagedFault: s.fault,
	}
	for _, r := range s.records {
		view.Records = append(view.Records, Record{r.readable(), r.Outcome})
	}
	for _, h := range s.holds {
		if h.outcome == "" {
			view.Pending = append(view.Pending, h.readable())
		}
	}
	return view
}

// Refuse records a refusal.
func (s *Store) Refuse(request Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request.Detail = request.MaskedDetail()
	s.record(request, Refused)
}

// record keeps nothing outside Guarded Mode. The lock must be held.
func (s *Store) record(request Request, outcome string) {
	if s.choices.Guarded {
		request.Time = time.Now().UnixMilli()
		s.storeRecords(slices.Concat([]Record{{request, outcome}}, s.records[:min(len(s.records), keptRecords-1)]))
	}
}

func (s *Store) storeRecords(records []Record) {
	s.records = records
	s.port.Tell(port.OpStore, port.StoredRecords.Params(records))
	s.changed()
}

// maskStoredRecords takes out the secrets that a release which knew fewer of them has stored.
func (s *Store) maskStoredRecords() {
	records := slices.Clone(s.records)
	for i := range records {
		records[i].Detail = records[i].MaskedDetail()
	}
	if !slices.Equal(records, s.records) {
		s.records = records
		s.port.Tell(port.OpStore, port.StoredRecords.Params(records))
	}
}
