package pick

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page/sourcemap"
	"pi-browser/core/policy"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

//go:embed component.js
var componentScript string

// Component says where an element was written, as its page tells it.
type Component struct {
	Framework string `json:"framework"`
	Name      string `json:"name,omitempty"`
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitzero"`
	// AsServed says that no source map led from the script to its source.
	AsServed bool `json:"asServed,omitzero"`
	// UsedIn is where the component itself is used.
	UsedIn *Component `json:"usedIn,omitzero"`
}

func (c Component) place() string { return c.File + wording.When(c.Line > 0, ":"+strconv.Itoa(c.Line)) }

// ShortPlace returns the file's name and the line.
func (c Component) ShortPlace() string { return c.place()[strings.LastIndexAny(c.File, `/\`)+1:] }

// String describes the component for a reply.
func (c Component) String() string {
	text := c.Framework + " component" + c.nameAndPlace()
	if c.UsedIn != nil {
		text += ", used" + wording.When(c.UsedIn.Name != "", " in") + c.UsedIn.nameAndPlace()
	}
	return text
}

func (c Component) nameAndPlace() string {
	return wording.When(c.Name != "", " "+quote.String(c.Name, 80)) + wording.When(c.File != "", " at "+quote.String(c.place(), 300)) +
		wording.When(c.AsServed, " (as served: no source map)")
}

// origin is what component.js reports.
type origin struct {
	Framework string `json:"framework"`
	Name      string `json:"name"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Stack     string `json:"stack"` // of the call that made the element, in place of File and Line
}

// componentOf returns the nearest component that is the app's own and no library's, or nil. Addresses are those of the pick.
func (k *Picker) componentOf(ctx context.Context, s spot, addresses []string) *Component {
	p, err := s.frame.Probe(ctx)
	if err != nil {
		return nil
	}
	var origins []origin
	if p.AskPageWorld(ctx, s.id, "function() {"+componentScript+"\nreturn origins.call(this)}", &origins) != nil {
		return nil // the page can break that script
	}
	origins = slices.DeleteFunc(origins, func(o origin) bool { return !slices.Contains([]string{"React", "Vue", "Svelte"}, o.Framework) })
	served := make([]sourcemap.Position, len(origins))
	for i, o := range origins {
		served[i] = sourcemap.Position{URL: o.File, Line: o.Line}
		if frames := sourcemap.Frames(o.Stack); len(frames) > 1 { // the first is React's own
			served[i] = frames[1]
		}
	}
	originals := served
	if slices.ContainsFunc(served, func(p sourcemap.Position) bool { return p.Column > 0 }) {
		// No session's rules apply yet, so maps come only from the sites that an agent must be allowed to get the pick.
		resolver := sourcemap.Resolver{Page: k.page, Allows: func(address string) bool {
			return slices.ContainsFunc(addresses, func(own string) bool { return policy.SiteOf(own) == policy.SiteOf(address) })
		}}
		originals = resolver.Resolve(ctx, s.frame, served...)
	}
	var own []*Component
	for i, at := range originals {
		if at.IsLibrary() || strings.HasPrefix(at.URL, "node_modules/") || at.URL == "" && origins[i].Name == "" {
			continue
		}
		file := strings.TrimSuffix(at.Within(addresses[len(addresses)-1]), ":"+strconv.Itoa(at.Line))
		asServed := at.Column > 0 && at == served[i]
		own = append(own, &Component{Framework: origins[i].Framework, Name: origins[i].Name, File: file, Line: at.Line, AsServed: asServed})
	}
	if len(own) == 0 {
		return nil
	}
	if len(own) > 1 {
		own[0].UsedIn = own[1]
	}
	return own[0]
}
