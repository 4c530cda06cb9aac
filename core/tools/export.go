package tools

import (
	"context"
	"path"
	"strings"
	"time"

	"pi-browser/core/download"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
	"pi-browser/core/workspace"
)

func init() {
	declare("export", Extra, Downloading, "Save the tab's Google Doc (pdf, md, docx), Sheet (xlsx, csv, pdf) or Slides (pptx, pdf) as a file.", export)
	requires("export", port.CanDownload)
}

// Google makes the file before it answers.
const exportTimeout = 2 * time.Minute

func export(ctx context.Context, c *call, args struct {
	Format string `json:"format" enum:"pdf md docx xlsx csv pptx"`
	Saving
	OnPage
}) error {
	var url string
	err := c.onTab(ctx, args.OnPage, func(p *pageCall) error {
		err := p.open(ctx)
		if err == nil {
			err = p.sure(ctx)
		}
		if err == nil {
			url, err = workspace.ExportURL(p.Page.Loading().URL, args.Format, strings.ToLower(strings.TrimPrefix(path.Ext(args.Path), ".")))
		}
		return err
	})
	if err == nil {
		err = c.checkFree(ctx, args.Saving)
	}
	if err != nil {
		return err
	}
	deadline := time.Now().Add(args.timeout(exportTimeout))
	e, err := c.beginDownload(ctx, url, deadline)
	if err == nil {
		e, err = c.followDownload(ctx, e, deadline)
	}
	if wire.HasCode(err, wire.NavigationFailed) {
		c.say("The account may not be signed in, or the document's owner may have turned downloads off.")
	}
	if err != nil {
		return err
	}
	if !isWebPage(e) {
		return c.deliverDownload(ctx, e, args.Saving)
	}
	// It must not lie among the user's downloads, or be taken for the document by a later wait.
	c.downloads().Told(e, download.Collected)
	if _, _, err := c.moveDownload(ctx, e, Saving{}); err != nil {
		return err
	}
	address, _, _ := strings.Cut(e.FinalURL, "?")
	return wire.Errorf(wire.NavigationFailed, "Google sent a web page (%s) in place of the file, as it does to ask for a sign-in or to refuse access. Have the user sign in to an account that may download the document.", quote.URL(address))
}
