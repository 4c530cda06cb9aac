package engine

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"

	"pi-browser/core/element/locator"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// locatorFrame is a same-origin frame that counts what a locator costs.
type locatorFrame struct {
	*probe.Probe
	session  cdp.Session
	readsAll bool // it ignores narrowing

	nodesRead, queries, idsQueried int
}

func (f *locatorFrame) Read(ctx context.Context, narrowing probe.Narrowing) (*dom.Document, error) {
	if f.readsAll {
		narrowing = probe.Narrowing{}
	}
	doc, err := f.Probe.Read(ctx, narrowing)
	if err == nil {
		f.nodesRead += len(doc.Nodes)
	}
	return doc, err
}

func (f *locatorFrame) Query(ctx context.Context, scopes []dom.ID, selector probe.Selector) ([][]dom.ID, error) {
	matches, err := f.Probe.Query(ctx, scopes, selector)
	f.queries++
	f.idsQueried += len(slices.Concat(matches...))
	return matches, err
}

func (f *locatorFrame) Child(ctx context.Context, element *dom.Node) (locator.Frame, error) {
	id, err := f.BackendID(ctx, element.ID)
	if err != nil {
		return nil, err
	}
	described, err := cdp.Call(ctx, f.session, cdpdom.DescribeNode, cdpdom.DescribeNodeParams{BackendNodeID: id})
	if err != nil {
		return nil, err
	}
	child, err := probe.Install(ctx, f.session, described.Node.FrameID)
	return &locatorFrame{Probe: child, session: f.session, readsAll: f.readsAll}, err
}

// locatorPages returns a function that loads markup in one tab, and gives its top frame.
func locatorPages(t *testing.T) func(t *testing.T, markup string) locatorFrame {
	tab, pages := openTab(t, "about:blank"), site.New(t)
	return func(t *testing.T, markup string) locatorFrame {
		tab.Navigate(t, pages.Page(markup))
		return locatorFrame{Probe: tab.Probe(t), session: tab}
	}
}

func locatorFixture(t *testing.T, name string) string {
	content, err := os.ReadFile("testdata/locator/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func mustParseLocator(t *testing.T, target string) *locator.Locator {
	t.Helper()
	l, err := locator.Parse(target)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func mustLocate(t *testing.T, frame locator.Frame, target string) []*dom.Node {
	t.Helper()
	matches, err := mustParseLocator(t, target).Resolve(testbrowser.Context(t), frame)
	if err != nil {
		t.Fatalf("%s: %v", target, err)
	}
	return matches.Nodes
}

func locatedIDs(nodes []*dom.Node) string {
	var ids []string
	for _, n := range nodes {
		if n.Has("id") {
			ids = append(ids, n.Attr("id"))
		} else {
			ids = append(ids, "<"+n.Tag+">")
		}
	}
	return strings.Join(ids, " ")
}

func TestLocatorsFindTheRightElements(t *testing.T) {
	load := locatorPages(t)
	plain := locatorFixture(t, "plain.html")
	for name, c := range map[string]struct{ markup, cases string }{
		"plain":  {plain, "plain.txt"},
		"shadow": {locatorFixture(t, "shadow.html"), "shadow.txt"},
		"states": {locatorFixture(t, "states.html"), "states.txt"},
		"frames": {locatorFixture(t, "frames.html"), "frames.txt"},
		// One shadow root anywhere takes CSS from the browser's engine to ours.
		"plain beside a shadow root": {plain + "<x-x><template shadowrootmode=open></template></x-x>", "plain.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			frame := load(t, c.markup)
			for line := range strings.Lines(locatorFixture(t, c.cases)) {
				if line == "\n" || strings.HasPrefix(line, "# ") {
					continue
				}
				target, want, _ := strings.Cut(strings.TrimPrefix(line, "!"), " =>")
				if strings.Contains(c.markup, "=closed") && line[0] == '!' {
					frame = load(t, c.markup) // so that each meets the closed roots for the first time
				}
				var subtrees []int
				for _, frame.readsAll = range []bool{false, true} {
					nodes := mustLocate(t, &frame, target)
					if got, want := locatedIDs(nodes), strings.TrimSpace(want); got != want {
						t.Errorf("%s (whole read: %v)\n got %q\nwant %q", target, frame.readsAll, got, want)
					}
					size := 0
					for _, n := range nodes {
						size += len(n.Subtree())
					}
					subtrees = append(subtrees, size)
				}
				if subtrees[0] != subtrees[1] {
					t.Errorf("%s came with %d of its %d nodes", target, subtrees[0], subtrees[1])
				}
			}
		})
	}
}

func TestPlaywrightFindsTheSame(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "node", "testdata/locator/playwright.mjs", "testdata/locator", "plain", "states").CombinedOutput()
	if err != nil || !regexp.MustCompile(`^tried [1-9]\d+\n$`).Match(out) {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestLocatorsThatThePageRefuses(t *testing.T) {
	frame := locatorPages(t)(t, locatorFixture(t, "frames.html"))
	for target, want := range map[string]wire.Error{
		`button:hovers`: {Code: wire.InvalidArgument, Message: "'button:hovers' is not a valid selector"},
		`#none #1`:      {Code: wire.InvalidArgument, Message: "'#none #1' is not a valid selector"},
		`getByRole('button').locator('+ a[b=1]')`: {Code: wire.InvalidArgument, Message: "not a valid selector"},
		`//button[`:             {Code: wire.InvalidArgument, Message: "not a valid XPath expression"},
		`xpath=count(//button)`: {Code: wire.InvalidArgument, Message: "not a node set"},
		`frameLocator('iframe').locator('button')`: {Code: wire.Ambiguous, Message: "matches 2 elements"},
		`frameLocator('#box').locator('button')`:   {Code: wire.InvalidArgument, Message: "<div>"},
	} {
		_, err := mustParseLocator(t, target).Resolve(testbrowser.Context(t), &frame)
		if !wire.HasCode(err, want.Code) || !strings.Contains(err.Error(), want.Message) {
			t.Errorf("%s gave %v, want %s with %q", target, err, want.Code, want.Message)
		}
	}
}

// unloadedFrames is a frame whose frame elements show nothing.
type unloadedFrames struct {
	*locatorFrame
	err error
}

func (f unloadedFrames) Child(context.Context, *dom.Node) (locator.Frame, error) { return nil, f.err }

func TestLocatorReportsTheDeepestFrameReached(t *testing.T) {
	top, ctx := locatorPages(t)(t, locatorFixture(t, "frames.html")), testbrowser.Context(t)
	l := mustParseLocator(t, `frameLocator('#one').frameLocator('#none').locator('a')`)
	matches, err := l.Resolve(ctx, &top)
	if err != nil {
		t.Fatal(err)
	}
	if got := locatedIDs(mustLocate(t, matches.Frame, "button")); got != "pay1" {
		t.Errorf("stopped in the frame that has %q", got)
	}
	for _, frame := range []unloadedFrames{{&top, nil}, {&top, probe.ErrGone}} {
		if matches, err := l.Resolve(ctx, frame); !errors.Is(err, frame.err) || matches.Frame != frame || matches.Nodes != nil {
			t.Errorf("with a child that gives %v: %+v, %v", frame.err, matches, err)
		}
	}
}

func TestLocatorsReadLittleOfALargePage(t *testing.T) {
	page := locatorPages(t)(t, `<main data-testid=app>`+strings.Repeat(`<p>Row <i>of text</i></p>`, 3000)+
		`<label>Name <input id=name placeholder=Who></label><button id=go data-testid=go>Go</button></main>`)
	for _, target := range []string{
		`getByRole('button', { name: 'Go' })`, `getByLabel('Name')`, `getByPlaceholder('Who')`, `getByTestId('go')`, `#go`,
		`//button`, `locator('main').locator('p').nth(7).getByText('text')`, `button:has-text("Go")`,
		`getByRole('link').or(page.locator('#go'))`,
	} {
		frame := page
		if found := mustLocate(t, &frame, target); len(found) != 1 || frame.nodesRead > 20 {
			t.Errorf("%s read %d nodes to find %d", target, frame.nodesRead, len(found))
		}
	}
}

func TestNestedScopesShareTheirQueries(t *testing.T) {
	const depth = 200
	page := locatorPages(t)(t, strings.Repeat("<div><i>x</i>", depth)+"<i>end</i>")
	for target, want := range map[string]int{
		`locator('div').locator('i')`:                                    depth + 1,
		`locator('div', { hasText: 'x' }).locator('i')`:                  depth + 1,
		`locator('div', { has: page.locator('i', { hasText: 'end' }) })`: depth,
	} {
		frame := page
		if found := mustLocate(t, &frame, target); len(found) != want || frame.queries > 3 || frame.idsQueried > 4*depth {
			t.Errorf("%s found %d with %d queries that returned %d ids", target, len(found), frame.queries, frame.idsQueried)
		}
	}
}

func TestNearOffersWhatWasProbablyMeant(t *testing.T) {
	frame := locatorPages(t)(t, locatorFixture(t, "plain.html"))
	doc, err := frame.Read(testbrowser.Context(t), probe.Narrowing{})
	if err != nil {
		t.Fatal(err)
	}
	for target, want := range map[string]string{
		`getByRole('button', { name: 'More' })`:                   "bobMore",
		`getByRole('button', { name: 'Nuts' })`:                   "nuts",
		`getByRole('button', { name: 'Svae' })`:                   "save saveAll",
		`getByRole('button', { name: 'save all changes' })`:       "saveAll save",
		`getByRole('button', { name: /^send\s+orders$/ }).last()`: "send h1",
		`getByRole('button', { name: 'Ghost' })`:                  "",
		`getByRole('heading', { level: 6 })`:                      "h1 h2",
		`getByRole('row').filter({ hasText: 'Bobb' })`:            "bob1",
		`getByLabel('E-mail address')`:                            "mail",
		`getByPlaceholder('Newsletter')`:                          "news",
		`getByText('Archives')`:                                   "h3",
		`getByTestId('save_all')`:                                 "saveAll save",
		`form #e-mail`:                                            "mail",
		`Accept terms`:                                            "terms",
		`getByText('nothing like it')`:                            "",
		`//aside`:                                                 "",
	} {
		if got := locatedIDs(mustParseLocator(t, target).Near(doc, 2)); got != want {
			t.Errorf("near %s: %q, want %q", target, got, want)
		}
	}
}
