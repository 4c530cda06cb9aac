package transfer

import (
	"context"
	"slices"
	"strings"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/download"
	"pi-browser/core/policy"
	"pi-browser/core/policy/gate"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "download", Tier: call.Extra, Category: policy.Download, Needs: port.CanDownload, Finds: "wait",
		Description: "Download a URL, or manage this session's downloads. wait also returns one just finished.",
		Actions:     map[policy.Category]string{policy.Read: "wait list cancel"},
	}, downloads)
}

const downloadTimeout = 30 * time.Second

type downloadArgs struct {
	Action string `json:"action" arg:"required" enum:"start wait list cancel"`
	URL    string `json:"url" is:"address" help:"start"`
	ID     int    `json:"id" help:"wait, cancel: if not the latest"`
	call.Saving
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args downloadArgs) Check() error {
	switch {
	case args.URL != "" && args.Action != "start":
		return wire.Errorf(wire.InvalidArgument, "url goes only with the action start.")
	case args.Path != "" && args.Action != "start" && args.Action != "wait":
		return wire.Errorf(wire.InvalidArgument, "path goes only with the actions start and wait.")
	}
	return call.Needs(args.Action, "url", args.Action != "start" || args.URL != "")
}

// Categories counts a start as fetching an address too.
func (args downloadArgs) Categories() []policy.Category {
	if args.Action != "start" {
		return nil
	}
	return []policy.Category{policy.DownloadURL, policy.Download}
}

func downloads(ctx context.Context, c *call.Call, args downloadArgs) error {
	if err := c.CheckFree(ctx, args.Saving); err != nil {
		return err
	}
	if saved, err := afterEarlierCalls(ctx, c, args); saved || err != nil {
		return err
	}
	switch args.Action {
	case "start":
		return startDownload(ctx, c, args)
	case "wait":
		return awaitDownload(ctx, c, args, download.Collected)
	case "cancel":
		return cancelDownload(ctx, c, args.ID)
	}
	return listDownloads(ctx, c)
}

// afterEarlierCalls lets a click that was sent with this call come first, and has the tab watched for downloads.
// It saves a file that only the tab has, and then leaves the tab and the session free for other calls.
func afterEarlierCalls(ctx context.Context, c *call.Call, args downloadArgs) (saved bool, err error) {
	defer c.Queued()
	if args.TabID == 0 && !c.Session.HasCurrent() {
		return false, nil
	}
	err = c.WithTab(ctx, args.OnPage, func(p *call.PageCall) (err error) {
		if p.Attach(ctx) == nil && args.Action == "start" { // other downloads do not need their tab
			saved, err = saveFromTab(ctx, p, args.URL, args.Saving)
		}
		return err
	})
	return saved, err
}

var errNotWeb = wire.Errorf(wire.InvalidArgument,
	"url must be an http or https address, or a blob of the tab's page. For a data URL, click its link, or use browser_locator's downloadMedia.")

func startDownload(ctx context.Context, c *call.Call, args downloadArgs) error {
	url, err := c.Destination(args.URL)
	if wire.HasCode(err, wire.Unsupported) || err == nil && !strings.HasPrefix(strings.ToLower(url), "http") {
		return errNotWeb
	} else if err != nil {
		return err
	}
	deadline := time.Now().Add(max(args.Timeout(downloadTimeout), call.MinAnswerTime))
	e, err := beginDownload(ctx, c, url, deadline)
	if err != nil {
		return err
	}
	if args.Path == "" && args.TimeoutMs == nil {
		deadline = time.Now().Add(call.DownloadBound)
	}
	if e, err = followDownload(ctx, c, e, deadline); wire.HasCode(err, wire.Timeout) && args.Path == "" {
		c.SayDownload(e)
		c.SetValue(viewOfDownload(e))
		return nil
	} else if err != nil {
		return err
	}
	return deliverDownload(ctx, c, e, args.Saving)
}

func beginDownload(ctx context.Context, c *call.Call, url string, deadline time.Time) (download.Entry, error) {
	if err := c.Gate.AdmitAddress(url); err != nil {
		return download.Entry{}, err
	}
	log := c.Downloads()
	e, err := log.Start(ctx, url, deadline)
	log.Acted()
	if err != nil {
		return e, err
	}
	log.MarkReported(e, download.Begun)
	if c.Gate == nil {
		return e, nil
	}
	if e, err = log.Refresh(ctx, e); err != nil {
		return e, err
	}
	err = c.Gate.AdmitAddress(e.FinalURL)
	if s := gate.StopIn(err); s != nil {
		s.After = "The address redirects there, so the download was stopped."
		log.Discard(e, err)
	}
	return e, err
}

// fetch downloads an address, and fails unless that is complete in time.
func fetch(ctx context.Context, c *call.Call, url string, timeout time.Duration) (download.Entry, error) {
	deadline := time.Now().Add(timeout)
	e, err := beginDownload(ctx, c, url, deadline)
	if err != nil {
		return e, err
	}
	return followDownload(ctx, c, e, deadline)
}

// followDownload fails unless the download is complete by the deadline.
func followDownload(ctx context.Context, c *call.Call, e download.Entry, deadline time.Time) (download.Entry, error) {
	e, err := c.Downloads().Follow(ctx, e, deadline, func(e download.Entry) { c.Progress("%s", call.DescribeDownload(e)) })
	switch {
	case err != nil || e.State == port.Downloaded:
		return e, err
	case e.Running():
		c.Downloads().MarkReported(e, download.Begun)
		return e, wire.Errorf(wire.Timeout, "%s. It goes on; %s, and takes a path.", call.DescribeDownload(e), call.WaitForIt)
	}
	c.Downloads().MarkReported(e, download.Collected)
	if e.Error == port.DownloadCancelled {
		return e, wire.Errorf(wire.Cancelled, "%s.", call.DescribeDownload(e))
	}
	return e, wire.Errorf(wire.NavigationFailed, "%s. It came from %s.", call.DescribeDownload(e), quote.URL(e.URL))
}

// moveDownload moves a complete download to its path or, without one, to the output folder.
func moveDownload(ctx context.Context, c *call.Call, e download.Entry, to call.Saving) (download.Entry, wire.FileInfo, error) {
	if e.Uncopied {
		return c.CopyDownload(ctx, e, to)
	}
	moved, err := c.Files().Move(ctx, e.File(), to.Destination(e.Name))
	if err != nil {
		c.SayDownload(e) // where it still is
		return e, moved, err
	}
	return c.Downloads().Moved(e, moved.Path), moved, nil
}

// deliverDownload replies with a complete download, which is moved only if there is a path, or if the agent cannot reach it.
func deliverDownload(ctx context.Context, c *call.Call, e download.Entry, to call.Saving) (err error) {
	file := wire.FileInfo{Path: e.Path}
	if to.Path != "" || e.Uncopied {
		if e, file, err = moveDownload(ctx, c, e, to); err != nil {
			return err
		}
	}
	tellDelivered(c, e, file)
	return nil
}

func tellDelivered(c *call.Call, e download.Entry, file wire.FileInfo) {
	c.Show(call.DescribeDownload(e))
	c.ListFile(file)
	c.SetValue(viewOfDownload(e))
	c.Downloads().MarkReported(e, download.Ended)
	if e.Tab == 0 && isWebPage(e) {
		c.Say("[It is a web page. If you expected a file, the site may want a sign-in.]")
	}
}

func isWebPage(e download.Entry) bool { return e.Type == "text/html" }

func numberedDownload(c *call.Call, number int) (download.Entry, error) {
	entries := c.Downloads().Entries()
	if i := slices.IndexFunc(entries, func(e download.Entry) bool { return e.Number == number }); i >= 0 {
		return entries[i], nil
	}
	return download.Entry{}, wire.Errorf(wire.NotFound, "This session has no download %d. browser_download {\"action\": \"list\"} lists them.", number)
}

func awaitDownload(ctx context.Context, c *call.Call, args downloadArgs, stage download.Stage) error {
	log, deadline := c.Downloads(), time.Now().Add(args.Timeout(downloadTimeout))
	e, err := numberedDownload(c, args.ID)
	if args.ID == 0 {
		found := false
		if _, err = log.Await(ctx, deadline, func() bool { e, found = log.Next(stage); return found }); err == nil && !found {
			return noDownload(args.Timeout(downloadTimeout), log.Entries())
		}
	}
	if err != nil {
		return err
	}
	if e, err = followDownload(ctx, c, e, deadline); err != nil {
		return err
	}
	if err := deliverDownload(ctx, c, e, args.Saving); err != nil {
		return err
	}
	log.MarkReported(e, stage)
	return nil
}

func noDownload(waited time.Duration, earlier []download.Entry) error {
	if len(earlier) == 0 {
		return wire.Errorf(wire.Timeout, "After %s, there has been no download.", waited)
	}
	return wire.Errorf(wire.Timeout, "After %s, there has been no new download. "+
		"For an earlier one, give browser_download its id:\n%s", waited, call.DescribeDownload(earlier[len(earlier)-1]))
}

// refreshedDownloads returns the session's downloads as they stand now.
func refreshedDownloads(ctx context.Context, c *call.Call) (entries []download.Entry, err error) {
	entries = c.Downloads().Entries()
	for i := 0; i < len(entries) && err == nil; i++ {
		entries[i], err = c.Downloads().Refresh(ctx, entries[i])
	}
	return entries, err
}

func listDownloads(ctx context.Context, c *call.Call) error {
	entries, err := refreshedDownloads(ctx, c)
	if err != nil {
		return err
	}
	views := []downloadView{}
	for _, e := range entries {
		views = append(views, viewOfDownload(e))
		c.Show(call.DescribeDownload(e))
	}
	c.SetValue(views)
	if len(entries) == 0 {
		c.Say("This session has downloaded nothing.")
	}
	return nil
}

func cancelDownload(ctx context.Context, c *call.Call, number int) error {
	entries, err := refreshedDownloads(ctx, c)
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
			c.Show(call.DescribeDownload(e))
		}
		return wire.Errorf(wire.Ambiguous, "%d downloads are running. Give the id of one.", len(running))
	default:
		number = running[0].Number
	}
	e, err := numberedDownload(c, number)
	if err != nil {
		return err
	}
	if e, err = c.Downloads().Cancel(ctx, e); err != nil {
		return err
	}
	if e.Error != port.DownloadCancelled {
		return wire.Errorf(wire.NotActionable, "It could not be cancelled. %s", call.DescribeDownload(e))
	}
	c.Downloads().MarkReported(e, download.Collected)
	c.Show(call.DescribeDownload(e) + ".")
	c.SetValue(viewOfDownload(e))
	return nil
}

// WaitForDownload is browser_wait's event download. It waits for its end too.
func WaitForDownload(ctx context.Context, c *call.Call, args call.OnPage) error {
	if tool, _ := call.ByName("download"); !c.Browser.Host.Can(tool.Needs) {
		return tool.UnsupportedBy(c.Browser.Host)
	}
	if _, err := afterEarlierCalls(ctx, c, downloadArgs{OnPage: args}); err != nil {
		return err
	}
	return awaitDownload(ctx, c, downloadArgs{OnPage: args}, download.Awaited)
}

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
