package transfer

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/download"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "export", Tier: call.Extra, Category: policy.Download, Needs: port.CanDownload,
		Description: "Save the tab's Google Doc, Sheet or Slides as a file.",
	}, export)
}

// Google makes the file before it answers.
const exportTimeout = 2 * time.Minute

func export(ctx context.Context, c *call.Call, args struct {
	Format string `json:"format" enum:"pdf md docx xlsx csv pptx"`
	call.Saving
	call.OnPage
}) error {
	var url string
	err := c.WithTab(ctx, args.OnPage, func(p *call.PageCall) (err error) {
		if err := p.Open(ctx); err != nil {
			return err
		}
		if err := p.RefuseGuessedTab(ctx); err != nil {
			return err
		}
		url, err = exportURL(p.Page.Loading().URL, args.Format, strings.ToLower(strings.TrimPrefix(path.Ext(args.Path), ".")))
		return err
	})
	if err != nil {
		return err
	}
	if err := c.CheckFree(ctx, args.Saving); err != nil {
		return err
	}
	e, err := fetch(ctx, c, url, args.Timeout(exportTimeout))
	if wire.HasCode(err, wire.NavigationFailed) {
		c.Say("The account may not be signed in, or the document's owner may have turned downloads off.")
	}
	if err != nil {
		return err
	}
	if !isWebPage(e) {
		return deliverDownload(ctx, c, e, args.Saving)
	}
	// It must not lie among the user's downloads, or be taken for the document by a later wait.
	c.Downloads().MarkReported(e, download.Collected)
	if _, _, err := moveDownload(ctx, c, e, call.Saving{}); err != nil {
		return err
	}
	address, _, _ := strings.Cut(e.FinalURL, "?")
	return wire.Errorf(wire.NavigationFailed, "Google sent a web page (%s) in place of the file, as it does to ask for a sign-in or to refuse access. "+
		"Have the user sign in to an account that may download the document.", quote.URL(address))
}

// The account stands before or after the editor's name. A company's domain may come first.
var documentPath = regexp.MustCompile(`^((?:/a/[\w.-]+)?(?:/u/\d+)?/(document|spreadsheets|presentation)(?:/u/\d+)?/d/([\w-]+))(?:/|$)`)

// The formats of each editor, its usual one first.
var formats = map[string][]string{
	"document":     {"pdf", "md", "docx"},
	"spreadsheets": {"xlsx", "csv", "pdf"},
	"presentation": {"pptx", "pdf"},
}

// exportURL returns where the document at an address is exported. Without a format, the extension of the file to be saved may give one.
func exportURL(address, format, extension string) (string, error) {
	page, err := url.Parse(address)
	var parts []string
	if err == nil && page.Hostname() == "docs.google.com" {
		parts = documentPath.FindStringSubmatch(page.Path)
	}
	if parts == nil {
		return "", wire.Errorf(wire.Unsupported, "The tab shows %s, which is no Google Doc, Sheet or Slides. "+
			"For a PDF of any page, use browser_screenshot.", quote.URL(address))
	}
	document, editor, id := parts[1], parts[2], parts[3]
	if id == "e" {
		return "", wire.Errorf(wire.Unsupported, "The tab shows a published copy, whose address does not name the document. "+
			"Open the document itself, or read this with browser_extract.")
	}
	offered := formats[editor]
	if !slices.Contains([]string{"pdf", "md", "docx", "xlsx", "csv", "pptx"}, extension) {
		extension = ""
	}
	format = cmp.Or(format, extension, offered[0])
	switch {
	case !slices.Contains(offered, format):
		return "", wire.Errorf(wire.InvalidArgument, "format must be one of %s for this kind of document.", strings.Join(offered, ", "))
	case extension != "" && extension != format:
		return "", wire.Errorf(wire.InvalidArgument, "path ends as a %s file would, but format is %s.", extension, format)
	}

	export, query := url.URL{Scheme: page.Scheme, Host: page.Host, Path: document + "/export"}, url.Values{}
	if editor == "presentation" {
		export.Path += "/" + format
	} else {
		query.Set("format", format)
	}
	fragment, _ := url.ParseQuery(page.Fragment) // whatever can be read of it
	// The fragment follows the sheet on view, while the query keeps the one that the page was opened with.
	if gid := cmp.Or(fragment.Get("gid"), page.Query().Get("gid")); gid != "" && editor == "spreadsheets" {
		query.Set("gid", gid)
	}
	for _, access := range []string{"authuser", "resourcekey"} {
		if value := page.Query().Get(access); value != "" {
			query.Set(access, value)
		}
	}
	export.RawQuery = query.Encode()
	return export.String(), nil
}
