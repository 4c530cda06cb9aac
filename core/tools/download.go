package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"pi-browser/core/download"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("download", Extra, Downloading, "Start a download from a URL, or wait for, list or cancel this session's. wait also returns one that has just finished.", downloads)
	requires("download", port.CanDownload)
}

const (
	downloadTimeout = 30 * time.Second
	// An action's reply waits this long for a download to end, which for most files saves a call.
	downloadBound = time.Second
	waitForIt     = `browser_download {"action": "wait"} waits for it`
)

type downloadArgs struct {
	Action string `json:"action" arg:"required" enum:"start wait list cancel"`
	URL    string `json:"url" help:"start"`
	ID     int    `json:"id" help:"wait, cancel: a download's number, if not the latest action's"`
	Saving
	OnPage
}

func (c *call) downloads() *download.Log { return c.keeper.Downloads.Of(c.session.ID) }

func (args downloadArgs) check() error {
	moves := args.Action == "start" || args.Action == "wait"
	switch {
	case args.URL != "" && args.Action != "start":
		return wire.Errorf(wire.InvalidArgument, "url goes only with the action start.")
	case args.Path != "" && !moves:
		return wire.Errorf(wire.InvalidArgument, "path goes only with the actions start and wait.")
	}
	return needs(args.Action, "url", args.Action != "start" || args.URL != "")
}

func downloads(ctx context.Context, c *call, args downloadArgs) error {
	if err := c.checkFree(ctx, args.Saving); err != nil {
		return err
	}
	if saved, err := c.afterEarlierCalls(ctx, args); saved || err != nil {
		return err
	}
	switch args.Action {
	case "start":
		return c.startDownload(ctx, args)
	case "wait":
		return c.awaitDownload(ctx, args, download.Collected)
	case "cancel":
		return c.cancelDownload(ctx, args.ID)
	}
	return c.listDownloads(ctx)
}

// afterEarlierCalls lets a click that was sent with this call come first, and has the tab watched for downloads.
// It saves a file that only the tab has, and then leaves the tab and the session free for other calls.
func (c *call) afterEarlierCalls(ctx context.Context, args downloadArgs) (saved bool, err error) {
	defer c.inLine()
	if args.TabID == 0 && !c.session.HasCurrent() {
		return false, nil
	}
	err = c.onTab(ctx, args.OnPage, func(p *pageCall) (err error) {
		if p.attach(ctx) == nil && args.Action == "start" { // other downloads do not need their tab
			saved, err = p.saveFromTab(ctx, args.URL, args.Saving)
		}
		return err
	})
	return saved, err
}

var errNotWeb = wire.Errorf(wire.InvalidArgument,
	"url must be an http or https address, or a blob of the tab's page. For a data URL, click its link, or use browser_locator's downloadMedia.")

func (c *call) startDownload(ctx context.Context, args downloadArgs) error {
	url, err := c.destination(args.URL)
	if wire.HasCode(err, wire.Unsupported) || err == nil && !strings.HasPrefix(strings.ToLower(url), "http") {
		return errNotWeb
	} else if err != nil {
		return err
	}
	deadline := time.Now().Add(max(args.timeout(downloadTimeout), leastToAnswer))
	e, err := c.beginDownload(ctx, url, deadline)
	if err != nil {
		return err
	}
	if args.Path == "" && args.TimeoutMs == nil {
		deadline = time.Now().Add(downloadBound)
	}
	if e, err = c.followDownload(ctx, e, deadline); wire.HasCode(err, wire.Timeout) && args.Path == "" {
		c.sayDownload(e)
		c.value(viewOfDownload(e))
		return nil
	} else if err != nil {
		return err
	}
	return c.deliverDownload(ctx, e, args.Saving)
}

func (c *call) beginDownload(ctx context.Context, url string, deadline time.Time) (download.Entry, error) {
	if err := c.admitAddress(url); err != nil {
		return download.Entry{}, err
	}
	log := c.downloads()
	e, err := log.Start(ctx, url, deadline)
	if log.Acted(); err == nil {
		log.Told(e, download.Begun)
	}
	if err != nil || c.gate == nil {
		return e, err
	}
	if e, err = log.Refresh(ctx, e); err == nil {
		err = c.admitAddress(e.FinalURL)
	}
	if s := stopIn(err); s != nil {
		s.after = "The address redirects there, so the download was stopped."
		log.Discard(e, err)
	}
	return e, err
}

// followDownload fails unless the download is complete by the deadline.
func (c *call) followDownload(ctx context.Context, e download.Entry, deadline time.Time) (download.Entry, error) {
	e, err := c.downloads().Follow(ctx, e, deadline, func(e download.Entry) { c.progress("%s", describeDownload(e)) })
	switch {
	case err != nil || e.State == port.Downloaded:
		return e, err
	case e.Running():
		c.downloads().Told(e, download.Begun)
		return e, wire.Errorf(wire.Timeout, "%s. It goes on; %s, and takes a path.", describeDownload(e), waitForIt)
	}
	c.downloads().Told(e, download.Collected)
	if e.Error == port.DownloadCancelled {
		return e, wire.Errorf(wire.Cancelled, "%s.", describeDownload(e))
	}
	return e, wire.Errorf(wire.NavigationFailed, "%s. It came from %s.", describeDownload(e), quote.URL(e.URL))
}

// moveDownload moves a complete download to its path or, without one, to the output folder.
func (c *call) moveDownload(ctx context.Context, e download.Entry, to Saving) (download.Entry, wire.FileInfo, error) {
	moved, err := c.files().Move(ctx, e.File(), to.destination(e.Name))
	if err != nil {
		c.sayDownload(e) // where it still is
		return e, moved, err
	}
	return c.downloads().Moved(e, moved.Path), moved, nil
}

// deliverDownload replies with a complete download, which is moved only if there is a path.
func (c *call) deliverDownload(ctx context.Context, e download.Entry, to Saving) (err error) {
	file := wire.FileInfo{Path: e.Path}
	if to.Path != "" {
		if e, file, err = c.moveDownload(ctx, e, to); err != nil {
			return err
		}
	}
	c.tellDelivered(e, file)
	return nil
}

func (c *call) tellDelivered(e download.Entry, file wire.FileInfo) {
	c.show(describeDownload(e))
	c.deliver(file)
	c.value(viewOfDownload(e))
	c.downloads().Told(e, download.Ended)
	if e.Tab == 0 && isWebPage(e) {
		c.say("[It is a web page. If you expected a file, the site may want a sign-in.]")
	}
}

func isWebPage(e download.Entry) bool { return e.Type == "text/html" }

func (c *call) numberedDownload(number int) (download.Entry, error) {
	entries := c.downloads().Entries()
	if i := slices.IndexFunc(entries, func(e download.Entry) bool { return e.Number == number }); i >= 0 {
		return entries[i], nil
	}
	return download.Entry{}, wire.Errorf(wire.NotFound, "This session has no download %d. browser_download {\"action\": \"list\"} lists them.", number)
}

func (c *call) awaitDownload(ctx context.Context, args downloadArgs, stage download.Stage) error {
	log, deadline := c.downloads(), time.Now().Add(args.timeout(downloadTimeout))
	e, err := c.numberedDownload(args.ID)
	if args.ID == 0 {
		found := false
		if _, err = log.Await(ctx, deadline, func() bool { e, found = log.Next(stage); return found }); err == nil && !found {
			return noDownload(args.timeout(downloadTimeout), log.Entries())
		}
	}
	if err == nil {
		e, err = c.followDownload(ctx, e, deadline)
	}
	if err == nil {
		err = c.deliverDownload(ctx, e, args.Saving)
	}
	if err == nil {
		log.Told(e, stage)
	}
	return err
}

func noDownload(waited time.Duration, earlier []download.Entry) error {
	if len(earlier) == 0 {
		return wire.Errorf(wire.Timeout, "After %s, there has been no download.", waited)
	}
	return wire.Errorf(wire.Timeout, "After %s, there has been no new download. For an earlier one, give browser_download its id:\n%s", waited, describeDownload(earlier[len(earlier)-1]))
}

// refreshedDownloads returns the session's downloads as they stand now.
func (c *call) refreshedDownloads(ctx context.Context) (entries []download.Entry, err error) {
	entries = c.downloads().Entries()
	for i := 0; i < len(entries) && err == nil; i++ {
		entries[i], err = c.downloads().Refresh(ctx, entries[i])
	}
	return entries, err
}

func (c *call) listDownloads(ctx context.Context) error {
	entries, err := c.refreshedDownloads(ctx)
	if err != nil {
		return err
	}
	views := []downloadView{}
	for _, e := range entries {
		views = append(views, viewOfDownload(e))
		c.show(describeDownload(e))
	}
	if c.value(views); len(entries) == 0 {
		c.say("This session has downloaded nothing.")
	}
	return nil
}

func (c *call) cancelDownload(ctx context.Context, number int) error {
	entries, err := c.refreshedDownloads(ctx)
	if err != nil {
		return err
	}
	running := slices.DeleteFunc(entries, func(e download.Entry) bool { return !e.Running() })
	switch {
	case number != 0:
	case len(running) == 0:
		return wire.Errorf(wire.NotFound, "None of this session's downloads is running.")
	case len(running) > 1:
		for _, e := range running {
			c.show(describeDownload(e))
		}
		return wire.Errorf(wire.Ambiguous, "%d downloads are running. Give the id of one.", len(running))
	default:
		number = running[0].Number
	}
	e, err := c.numberedDownload(number)
	if err == nil {
		e, err = c.downloads().Cancel(ctx, e)
	}
	if err != nil {
		return err
	}
	if e.Error != port.DownloadCancelled {
		return wire.Errorf(wire.NotActionable, "It could not be cancelled. %s", describeDownload(e))
	}
	c.downloads().Told(e, download.Collected)
	c.show(describeDownload(e) + ".")
	c.value(viewOfDownload(e))
	return nil
}
