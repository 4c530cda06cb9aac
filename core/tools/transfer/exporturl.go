package transfer

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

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
