// Package sourcemap turns positions in a page's scripts and style sheets into those in the files that they were built from.
// The debugger says which map a script has, and trace-mapping reads it in the probe's world.
// Nothing here fails: a position that cannot be mapped stays as it is.
package sourcemap

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"pi-browser/core/download/media"
	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

const (
	// How long one use of a Resolver may hold up a reply.
	patience   = 5 * time.Second
	mapsAtOnce = 4
)

var module = probe.NewModule("sourcemap")

// Position is a place in a file. Lines and columns count from 1, as in stacks.
type Position struct {
	URL    string `json:"url"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Ignored says that its map lists the file as other people's code.
	Ignored bool `json:"library"`
}

// String returns the address and the line.
func (p Position) String() string { return fmt.Sprintf("%s:%d", p.URL, p.Line) }

// Within is String for the page at that address: it leaves out that page's origin.
func (p Position) Within(pageURL string) string { return Relative(p.String(), pageURL) }

// Relative returns an address without its origin, if that is the one of the page.
func Relative(address, pageURL string) string {
	if origin := originOf(pageURL); origin != "" && strings.HasPrefix(address, origin+"/") {
		return address[len(origin):]
	}
	return address
}

// IsLibrary reports whether the position is in code that the page's authors only depend on.
func (p Position) IsLibrary() bool { return p.Ignored || strings.Contains(p.URL, "/node_modules/") }

// Resolver maps the positions of one page. The zero value maps no message, and is for a page that does not answer.
type Resolver struct {
	Page *page.Page
	// Allows reports whether the rules let an address be read.
	Allows func(address string) bool
}

// Resolve returns the originals of positions in the scripts that a frame has now, in the same order.
func (r Resolver) Resolve(ctx context.Context, frame *page.Frame, positions ...Position) []Position {
	return r.resolveNow(ctx, []*page.Frame{frame}, positions)
}

func (r Resolver) resolveNow(ctx context.Context, frames []*page.Frame, positions []Position) []Position {
	if !slices.ContainsFunc(positions, func(p Position) bool { return !p.IsLibrary() }) {
		return positions
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, frame := range frames {
		if frame.Session().ListScripts(ctx) != nil {
			return positions // what is known of its scripts may be out of date
		}
	}
	now := r.Page.Scripts().Now()
	return r.resolve(ctx, positions, func(int) journal.Moment { return now })
}

// resolve maps each position by the script that it was in at its moment. Installed packages are not worth their large maps.
func (r Resolver) resolve(ctx context.Context, positions []Position, momentOf func(index int) journal.Moment) []Position {
	if r.Page == nil {
		return positions
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	indexes := map[*journal.Script][]int{}
	for i, p := range positions {
		if s := r.Page.Scripts().Find(p.URL, p.Line-1, p.Column-1, momentOf(i)); s != nil && s.MapURL != "" && !p.IsLibrary() {
			indexes[s] = append(indexes[s], i)
		}
	}
	originals := slices.Clone(positions)
	var group errgroup.Group
	group.SetLimit(mapsAtOnce)
	for script, own := range indexes {
		group.Go(wire.Recover(func() error {
			r.resolveInScript(ctx, script, originals, own)
			return nil
		}))
	}
	_ = group.Wait() // after a panic, too, the positions are true
	return originals
}

// resolveInScript replaces the positions at those indexes.
func (r Resolver) resolveInScript(ctx context.Context, s *journal.Script, positions []Position, indexes []int) {
	frame, scripts := r.Page.Frame(s.Context.Frame), r.Page.Scripts()
	if frame == nil {
		return
	}
	file := File{URL: s.URL, LoadedFrom: s.LoadedFrom, MapURL: s.MapURL, Version: s.Hash, StartLine: s.StartLine, StartColumn: s.StartColumn}
	// A server has only the map of its latest build.
	if latest := scripts.Find(s.URL, s.StartLine, s.StartColumn, scripts.Now()); !file.hasInlineMap() && (latest == nil || latest.Hash != s.Hash) {
		return
	}
	own := make([]Position, len(indexes))
	for i, index := range indexes {
		own[i] = positions[index]
	}
	for i, original := range r.ResolveIn(ctx, frame, file, own...) {
		positions[indexes[i]] = original
	}
}

// File is a script or a style sheet with a source map.
type File struct {
	URL        string // what the address of its map is relative to
	LoadedFrom string // its true address, if it has one
	MapURL     string
	Version    string // differs whenever its text does
	// Where it starts within a page, counted from 0.
	StartLine, StartColumn int
}

func (f File) hasInlineMap() bool { return strings.HasPrefix(f.MapURL, "data:") }

// ResolveIn returns the originals of positions in one file of a frame, in the same order.
func (r Resolver) ResolveIn(ctx context.Context, frame *page.Frame, file File, positions ...Position) []Position {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	inFile := make([]Position, len(positions))
	for i, p := range positions {
		inFile[i] = Position{Line: p.Line - file.StartLine, Column: p.Column}
		if inFile[i].Line == 1 {
			inFile[i].Column -= file.StartColumn
		}
	}
	originals := slices.Clone(positions)
	found, err := r.lookUp(ctx, frame, file, inFile)
	if err != nil || len(found) != len(positions) {
		return originals
	}
	for i, original := range found {
		if original != nil {
			originals[i] = *original
		}
	}
	return originals
}

func (r Resolver) lookUp(ctx context.Context, frame *page.Frame, file File, positions []Position) (found []*Position, err error) {
	text, base := file.MapURL, file.URL
	if !file.hasInlineMap() {
		if base = r.mapAddress(file); base == "" {
			return nil, nil
		}
	}
	p, err := frame.Probe(ctx)
	if err != nil {
		return nil, err
	}
	key := file.Version + " " + base
	if err := module.Call(ctx, p, &found, "lookUp", key, positions); err != nil || found != nil {
		return found, err
	}
	if !file.hasInlineMap() {
		content, _ := media.Load(ctx, frame, base) // a missing map is kept as a broken one, and so is not asked for again
		text = string(content)
	}
	err = module.Call(ctx, p, &found, "addAndLookUp", key, positions, text, base)
	return found, err
}

// mapAddress returns where a file's map may be fetched, or "". The page chooses that address, so it must be at the file's origin or the page's.
func (r Resolver) mapAddress(file File) string {
	base, err := url.Parse(file.URL)
	if err != nil {
		return ""
	}
	parsed, err := base.Parse(file.MapURL)
	if err != nil {
		return ""
	}
	address := parsed.String()
	origin := originOf(address)
	if origin == "" || origin != originOf(file.LoadedFrom) && origin != originOf(r.Page.Loading().URL) || !r.Allows(address) {
		return ""
	}
	return address
}

// originOf is empty for anything but a web address.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
