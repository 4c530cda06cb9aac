package transfer

import (
	"context"
	"path"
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
		Description: "Save the tab's Google Doc (pdf, md, docx), Sheet (xlsx, csv, pdf) or Slides (pptx, pdf) as a file.",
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
