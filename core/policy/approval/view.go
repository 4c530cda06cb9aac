package approval

import (
	"slices"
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
	// and the guard masks it before it shows or stores it.
	Detail string `json:"detail,omitempty"`
}

// MaskedDetail returns the detail without its secrets.
func (r Request) MaskedDetail() string {
	if r.Tool == "evaluate" {
		return mask.Script(r.Detail)
	}
	return mask.Data(r.Detail)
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

// View describes the guard as it is now.
func (g *Store) View() View {
	g.mu.Lock()
	defer g.mu.Unlock()
	view := View{
		Guarded: g.choices.Guarded, Switches: policy.Rules{Managed: g.managed, User: g.choices}.Switches(),
		Allowed: g.choices.Allowed, Blocked: g.choices.Blocked, Managed: g.managed, ManagedFault: g.fault, Records: g.records,
	}
	for _, h := range g.holds {
		if h.outcome == "" {
			view.Pending = append(view.Pending, h.Request)
		}
	}
	return view
}

// Refuse records a refusal.
func (g *Store) Refuse(request Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	request.Detail = request.MaskedDetail()
	g.record(request, Refused)
}

// record keeps nothing outside Guarded Mode. The lock must be held.
func (g *Store) record(request Request, outcome string) {
	if request.Time = time.Now().UnixMilli(); g.choices.Guarded {
		g.storeRecords(slices.Concat([]Record{{request, outcome}}, g.records[:min(len(g.records), keptRecords-1)]))
	}
}

func (g *Store) storeRecords(records []Record) {
	g.records = records
	g.port.Tell(port.OpStore, port.StoredRecords.Params(records))
	g.changed()
}

// maskStoredRecords takes out the secrets that a release which knew fewer of them has stored.
func (g *Store) maskStoredRecords() {
	records := slices.Clone(g.records)
	for i := range records {
		records[i].Detail = records[i].MaskedDetail()
	}
	if !slices.Equal(records, g.records) {
		g.records = records
		g.port.Tell(port.OpStore, port.StoredRecords.Params(records))
	}
}
