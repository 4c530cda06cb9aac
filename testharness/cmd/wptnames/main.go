// Command wptnames scores our accessible names, and Chromium's, on web-platform-tests.
//
//	go run ./testharness/cmd/wptnames ~/wpt/accname/name
//
// It checks every element with data-expectedlabel in the folder's pages, leaving out tentative tests.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/host/devtools"
	"pi-browser/testharness/rig/testbrowser"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: wptnames DIR")
	}
	if err := run(context.Background(), os.DirFS(os.Args[1])); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder fs.FS) error {
	server := httptest.NewServer(http.FileServerFS(folder))
	defer server.Close()
	profile, err := os.MkdirTemp("", "wptnames-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(profile)
	browser, err := chromium.Launch(ctx, chromium.Options{Profile: profile, Args: testbrowser.Args})
	if err != nil {
		return err
	}
	defer browser.Close()

	var total score
	err = fs.WalkDir(folder, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".html") || strings.Contains(path, "tentative") {
			return err
		}
		cases, err := readCases(ctx, browser, server.URL+"/"+path)
		fmt.Printf("%s: %d cases\n", path, len(cases))
		for _, c := range cases {
			total.add(c)
		}
		return err
	})
	fmt.Printf("Of %d, with all white space squashed: ours %d, Chromium %d\n", total.cases, total.ours, total.chromium)
	fmt.Printf("With no-break spaces compared exactly: ours %d, Chromium %d\n", total.oursExactly, total.chromiumExactly)
	return err
}

type testCase struct {
	title, want, chromium string
	element               *dom.Node
}

type score struct{ cases, ours, chromium, oursExactly, chromiumExactly int }

func (s *score) add(c testCase) {
	s.cases++
	if got := aria.Name(c.element); got == dom.Squash(c.want) {
		s.ours++
	} else {
		fmt.Printf("  <%s> %s: got %q, want %q, Chromium has %q\n", c.element.Tag, c.title, got, c.want, c.chromium)
	}
	if aria.ExactName(c.element) == c.want {
		s.oursExactly++
	}
	if dom.Squash(c.chromium) == dom.Squash(c.want) {
		s.chromium++
	}
	words := strings.FieldsFunc(c.chromium, func(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) })
	if strings.Join(words, " ") == c.want {
		s.chromiumExactly++
	}
}

func readCases(ctx context.Context, browser *chromium.Browser, url string) ([]testCase, error) {
	ctx, cancel := context.WithTimeout(ctx, testbrowser.Patience)
	defer cancel()
	tab, frame, err := open(ctx, browser, url)
	if err != nil {
		return nil, err
	}
	p, err := probe.Install(ctx, tab, frame)
	if err != nil {
		return nil, err
	}
	doc, err := p.Read(ctx, probe.Narrowing{})
	if err != nil {
		return nil, err
	}
	var cases []testCase
	for _, n := range doc.Nodes {
		if n.IsText() {
			continue
		}
		node, err := p.BackendID(ctx, n.ID)
		if err != nil {
			return nil, err
		}
		c, found, err := describe(ctx, tab, node)
		if err != nil {
			return nil, err
		}
		if c.element = n; found {
			cases = append(cases, c)
		}
	}
	return cases, nil
}

func open(ctx context.Context, browser *chromium.Browser, url string) (cdp.Session, cdp.FrameID, error) {
	created, err := cdp.Call(ctx, browser.Session(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	if err != nil {
		return nil, "", err
	}
	attached, err := cdp.Call(ctx, browser.Session(), target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	if err != nil {
		return nil, "", err
	}
	tab := devtools.Session{Conn: browser.Conn, ID: string(attached.SessionID)}
	navigated, err := cdp.Call(ctx, tab, page.Navigate, page.NavigateParams{URL: url})
	if err != nil {
		return nil, "", err
	}
	if navigated.ErrorText != "" {
		return nil, "", errors.New(navigated.ErrorText)
	}
	const loaded = `document.readyState == "complete" || new Promise((done) => addEventListener("load", done))`
	_, err = cdp.Call(ctx, tab, runtime.Evaluate, runtime.EvaluateParams{Expression: loaded, AwaitPromise: new(true)})
	return tab, navigated.FrameID, err
}

// describe returns what a test expects of an element and what Chromium calls it, if the element is a test.
func describe(ctx context.Context, tab cdp.Session, node cdp.BackendNodeID) (c testCase, found bool, err error) {
	described, err := cdp.Call(ctx, tab, cdpdom.DescribeNode, cdpdom.DescribeNodeParams{BackendNodeID: node})
	if err != nil {
		return c, false, err
	}
	for attribute := range slices.Chunk(described.Node.Attributes, 2) {
		switch attribute[0] {
		case "data-expectedlabel":
			c.want, found = attribute[1], true
		case "data-testname":
			c.title = attribute[1]
		}
	}
	if !found {
		return c, false, nil
	}
	tree, err := cdp.Call(ctx, tab, accessibility.GetPartialAXTree, accessibility.GetPartialAXTreeParams{BackendNodeID: node, FetchRelatives: new(false)})
	if err == nil && len(tree.Nodes) > 0 && tree.Nodes[0].Name != nil {
		err = wire.ParseJSON(tree.Nodes[0].Name.Value, &c.chromium)
	}
	return c, true, err
}
