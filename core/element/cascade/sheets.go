package cascade

import (
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"

	"pi-browser/core/page"
	"pi-browser/core/page/sourcemap"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

const maxSheets = 5000

// sheet is what is used of a CSS.CSSStyleSheetHeader.
type sheet struct {
	ID          string            `json:"styleSheetId"`
	URL         string            `json:"sourceURL"`
	NamesItself bool              `json:"hasSourceURL"`
	MapURL      string            `json:"sourceMapURL"`
	Owner       cdp.BackendNodeID `json:"ownerNode"`
	Inline      bool              `json:"isInline"`
	Mutable     bool              `json:"isMutable"` // a script has changed its rules, which then have no true lines
	Constructed bool              `json:"isConstructed"`
	StartLine   int               `json:"startLine"`
	StartColumn int               `json:"startColumn"`
}

// sheets are by their ids.
type sheets map[string]sheet

func sheetsIn(announced <-chan wire.RawJSON) sheets {
	all := sheets{}
	for len(announced) > 0 {
		var event struct {
			Header sheet `json:"header"`
		}
		if wire.ParseJSON(<-announced, &event) == nil {
			all[event.Header.ID] = event.Header
		}
	}
	return all
}

// locate gives a source to each declaration in the decisions.
func (ss sheets) locate(ctx context.Context, sources sourcemap.Resolver, frame *page.Frame, decisions []Decision) {
	bySheet := map[string][]*Declaration{}
	for _, decision := range decisions {
		for _, d := range slices.Concat([]*Declaration{decision.Winner}, decision.Overridden, decision.Invalid) {
			if d != nil && d.sheet != "" {
				bySheet[d.sheet] = append(bySheet[d.sheet], d)
			}
		}
	}
	for id, declarations := range bySheet {
		if s, known := ss[id]; known {
			s.locate(ctx, sources, frame, declarations)
		}
	}
}

func (s sheet) locate(ctx context.Context, sources sourcemap.Resolver, frame *page.Frame, declarations []*Declaration) {
	pageURL, name, linesBefore := sources.Page.Loading().URL, s.URL, 0
	switch {
	case s.NamesItself:
	case s.Constructed:
		name = "an adopted sheet"
	case s.URL == "" || s.Inline && !s.isInMarkup(ctx, frame):
		name = s.nameByOwner(ctx, frame)
	default:
		linesBefore = s.StartLine
	}
	positions := make([]sourcemap.Position, len(declarations))
	for i, d := range declarations {
		positions[i] = sourcemap.Position{URL: name, Line: d.line, Column: d.column}
	}
	originals := positions
	if s.MapURL != "" {
		originals = sources.ResolveIn(ctx, frame, s.file(pageURL), positions...)
	}
	for i, d := range declarations {
		if originals[i] == positions[i] {
			originals[i].Line += linesBefore
		}
		d.Source = shortPlace(originals[i], pageURL)
		if d.line == 0 || s.Mutable || s.Constructed {
			d.Source = "a script's rule in " + sourcemap.Relative(name, pageURL)
		}
	}
}

// shortPlace leaves out a long query, which each rule would repeat. It adds the column where a minified line holds many rules.
func shortPlace(at sourcemap.Position, pageURL string) string {
	const longestQuery, longestLine = 20, 200
	if file, query, _ := strings.Cut(at.URL, "?"); len(query) > longestQuery {
		at.URL = file + "?…"
	}
	return at.Within(pageURL) + wording.When(at.Column > longestLine, fmt.Sprint(":", at.Column))
}

// isInMarkup reports whether an inline sheet stands in its document's text. One that a script wrote starts at 0,
// or else where the parser was, as is usual for a component's shadow tree.
func (s sheet) isInMarkup(ctx context.Context, frame *page.Frame) bool {
	p, err := frame.Probe(ctx)
	if err != nil || s.StartLine == 0 && s.StartColumn == 0 {
		return false
	}
	var inDocumentTree bool
	owners, err := p.Adopt(ctx, []cdp.BackendNodeID{s.Owner})
	return err == nil && module.Call(ctx, p, &inDocumentTree, "isInDocumentTree", owners[0]) == nil && inDocumentTree
}

func (s sheet) file(pageURL string) sourcemap.File {
	// Nothing tells whether a sheet has changed since its map was read.
	file := sourcemap.File{URL: s.URL, MapURL: s.MapURL, Version: rand.Text()}
	if s.URL == "" {
		file.URL = pageURL
	}
	if !s.NamesItself {
		file.LoadedFrom = s.URL
	}
	return file
}

var sourceFile = regexp.MustCompile(`[^?#]+\.(css|s[ac]ss|less|styl|vue|svelte|astro)\b`)

// nameByOwner names a sheet that a script has added. Build tools note its file in an attribute of the element.
func (s sheet) nameByOwner(ctx context.Context, frame *page.Frame) string {
	owner, err := cdp.Call(ctx, frame.Session(), cdpdom.DescribeNode, cdpdom.DescribeNodeParams{BackendNodeID: s.Owner})
	if err != nil {
		return "<style>"
	}
	for _, text := range owner.Node.Attributes {
		if file := sourceFile.FindString(text); file != "" {
			return fmt.Sprintf("<style %s>", path.Base(file))
		}
	}
	return "<style>"
}
