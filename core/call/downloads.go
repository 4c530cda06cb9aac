package call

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
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// DescribeDownload says how a download stands, in a sentence without its full stop.
func DescribeDownload(e download.Entry) string {
	name := fmt.Sprintf("Download %d %s", e.Number, quote.String(cmp.Or(e.Name, e.URL), 200))
	switch arrived := e.Total > 0 && e.Received == e.Total; {
	case e.Uncopied:
		return fmt.Sprintf("%s is complete, %s, on the browser's machine", name, wording.Size(e.Received))
	case e.State == port.Downloaded:
		// Tidying white space, as for a page's text, would make it another path.
		return fmt.Sprintf("%s is complete, %s: %s", name, wording.Size(e.Received), quote.Defuse(e.Path))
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
		return fmt.Sprintf("%s is at %s of %s", name, wording.Size(e.Received), wording.Size(e.Total))
	}
	return fmt.Sprintf("%s is at %s", name, wording.Size(e.Received))
}

// SayDownload tells how a download stands, as an aside.
func (c *Call) SayDownload(e download.Entry) {
	c.Show(DescribeDownload(e))
	c.Downloads().MarkReported(e, download.Begun)
	if e.Running() {
		c.Say("It is not complete; %s.", WaitForIt)
		return
	}
	c.Downloads().MarkReported(e, download.Ended)
	if e.Uncopied {
		c.Say(`browser_download {"action": "wait", "id": %d} copies it to yours.`, e.Number)
	} else if e.State == port.Downloaded {
		c.ListFile(wire.FileInfo{Path: e.Path})
	}
}

// reportDownloads ends an action. It tells of the downloads that have begun or ended since the last reply about them,
// and returns how many have begun.
func (p *PageCall) reportDownloads(ctx context.Context) int {
	log, deadline := p.Downloads(), time.Now().Add(DownloadBound)
	untold := func() []download.Entry {
		return slices.DeleteFunc(log.Entries(), func(e download.Entry) bool { return e.Stage != download.Unreported })
	}
	// Whatever fails here, the action has been done, and a later wait still finds the download.
	var announced []string // by the page, a moment before the browser does
	_, _ = log.Await(ctx, deadline, func() bool {
		effects := p.Page.Effects()
		announced = effects.Downloads
		likely := effects.DownloadIn != "" && effects.DownloadIn == p.Page.Loading().Document
		return len(untold()) >= len(announced) && (!likely || len(untold()) > 0)
	})
	log.Acted()
	const listed = 10
	begun, told := untold(), 0
	for _, e := range log.Entries() {
		if e.Stage == download.Unreported {
			e, _ = log.Follow(ctx, e, deadline, func(download.Entry) {})
		} else if e.Stage > download.Begun {
			continue
		} else if e, _ = log.Refresh(ctx, e); e.Running() {
			continue
		}
		told++
		if told <= listed {
			p.SayDownload(p.copyIfDue(ctx, e))
		}
		log.MarkReported(e, download.Begun)
	}
	if told > listed {
		p.Say("[%d more; browser_download {\"action\": \"list\"} lists them]", told-listed)
	}
	for _, name := range announced[min(len(begun), len(announced)):] {
		p.Show(fmt.Sprintf("A download started: %s.", quote.String(name, 200)))
	}
	return max(len(begun), len(announced))
}

// What replies about downloads share.
const (
	// An action's reply waits this long for a download to end, which for most files saves a call.
	DownloadBound = time.Second
	WaitForIt     = `browser_download {"action": "wait"} waits for it`
)

// Downloads returns those of the session.
func (c *Call) Downloads() *download.Log {
	log := c.Browser.Downloads.Of(c.Session.ID)
	if c.Frame.Remote {
		log.MarkRemote()
	}
	return log
}
