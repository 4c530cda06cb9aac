package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/download"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// downloadView is a download as a reply's data has it.
type downloadView struct {
	ID       int    `json:"id"`
	State    string `json:"state"`
	URL      string `json:"url"`
	Name     string `json:"name"`
	Path     string `json:"path,omitempty"`
	Received int64  `json:"receivedBytes"`
	Total    int64  `json:"totalBytes,omitzero"`
	Error    string `json:"error,omitempty"`
}

func viewOfDownload(e download.Entry) downloadView {
	view := downloadView{e.Number, e.State, e.URL, e.Name, "", e.Received, max(e.Total, 0), e.Error}
	if e.State == port.Downloaded {
		view.Path = e.Path
	}
	return view
}

// describeDownload says how a download stands, in a sentence without its full stop.
func describeDownload(e download.Entry) string {
	name := fmt.Sprintf("Download %d %s", e.Number, quote.String(cmp.Or(e.Name, e.URL), 200))
	switch arrived := e.Total > 0 && e.Received == e.Total; {
	case e.State == port.Downloaded:
		// Tidying white space, as for a page's text, would make it another path.
		return fmt.Sprintf("%s is complete, %s: %s", name, size(e.Received), quote.Defuse(e.Path))
	case e.Error == port.DownloadCancelled:
		return name + " was cancelled"
	case !e.Running():
		return fmt.Sprintf("%s failed: %s", name, quote.Line(e.Error))
	case e.Held:
		return name + " is held back by the browser until the user chooses to keep it"
	case arrived && strings.HasPrefix(e.FinalURL, "http:") && e.Path != "": // the browser does not say that it holds these
		return name + " has arrived, but as it came over plain http the browser may hold it back until the user chooses to keep it"
	case arrived:
		return name + " has arrived; the browser is checking it, or asking the user about it"
	case e.Total > 0:
		return fmt.Sprintf("%s is at %s of %s", name, size(e.Received), size(e.Total))
	}
	return fmt.Sprintf("%s is at %s", name, size(e.Received))
}

// sayDownload tells how a download stands, as an aside.
func (c *call) sayDownload(e download.Entry) {
	c.show(describeDownload(e))
	if c.downloads().Told(e, download.Begun); e.Running() {
		c.say("It is not complete; %s.", waitForIt)
		return
	}
	if c.downloads().Told(e, download.Ended); e.State == port.Downloaded {
		c.deliver(wire.FileInfo{Path: e.Path})
	}
}

// reportDownloads ends an action. It tells of the downloads that have begun or ended since the last reply about them,
// and returns how many have begun.
func (p *pageCall) reportDownloads(ctx context.Context) int {
	log, deadline := p.downloads(), time.Now().Add(downloadBound)
	untold := func() []download.Entry {
		return slices.DeleteFunc(log.Entries(), func(e download.Entry) bool { return e.Stage != download.Untold })
	}
	// Whatever fails here, the action has been done, and a later wait still finds the download.
	var announced []string // by the page, a moment before the browser does
	_, _ = log.Await(ctx, deadline, func() bool {
		sideline := p.Page.Effects()
		announced = sideline.Downloads
		likely := sideline.DownloadIn != "" && sideline.DownloadIn == p.Page.Loading().Document
		return len(untold()) >= len(announced) && (!likely || len(untold()) > 0)
	})
	log.Acted()
	const listed = 10
	begun, told := untold(), 0
	for _, e := range log.Entries() {
		if e.Stage == download.Untold {
			e, _ = log.Follow(ctx, e, deadline, func(download.Entry) {})
		} else if e.Stage > download.Begun {
			continue
		} else if e, _ = log.Refresh(ctx, e); e.Running() {
			continue
		}
		if told++; told <= listed {
			p.sayDownload(e)
		}
		log.Told(e, download.Begun)
	}
	if told > listed {
		p.say("[%d more; browser_download {\"action\": \"list\"} lists them]", told-listed)
	}
	for _, name := range announced[min(len(begun), len(announced)):] {
		p.show(fmt.Sprintf("A download started: %s.", quote.String(name, 200)))
	}
	return max(len(begun), len(announced))
}
