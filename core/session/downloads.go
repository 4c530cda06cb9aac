package session

import (
	"context"
	"sync"
	"time"

	"pi-browser/core/download"
	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// The protocol has deprecated this event, and extensions do not get its successor. Without it a download
// is still told by the navigation that it ends, or else by asking the pages which download links they have followed.
const downloadBegins = "Page.downloadWillBegin"

// followDownloads passes on what a host's event or a tab's notice says of downloads. The lock must be held.
func (b *Browser) followDownloads(f wire.Frame) {
	switch f.Method {
	case port.DownloadCreated, port.DownloadChanged:
		if untied := b.Downloads.Event(f); untied && !b.announcesDownloads {
			background(func() { b.askPagesAbout(f) })
		}
	case port.NavigationDropped, downloadBegins:
		// The first is the only sign from a tab without the debugger, such as the one that a link to a file opens.
		b.announcesDownloads = b.announcesDownloads || f.Method == downloadBegins
		var about struct {
			URL  string `json:"url"`
			Name string `json:"suggestedFilename"`
		}
		if session := b.downloaderIn(f.Tab); session != "" && wire.ParseJSON(f.Body, &about) == nil {
			b.Downloads.Expect(download.Announcement{Session: session, Tab: f.Tab, URL: about.URL, Name: about.Name, Sure: f.Method == downloadBegins})
		}
	}
}

// downloaderIn returns the session that a tab's downloads belong to, or "" if they are the user's. The lock must be held.
func (b *Browser) downloaderIn(tab int) string {
	held, live := b.book.Tabs[tab], b.live[tab]
	if held == nil || b.isWithUser(held) || held.Claimed && (live == nil || !live.attached) {
		return ""
	}
	return held.Session
}

// askPagesAbout gives a new download to the session whose page says that it has asked for it, if one does.
func (b *Browser) askPagesAbout(created wire.Frame) {
	b.askingPages.Lock() // a page names each download once, and may name several
	defer b.askingPages.Unlock()
	ctx, cancel := context.WithTimeout(b.lifetime, 2*time.Second)
	defer cancel()
	var asking sync.WaitGroup
	for p, session := range b.pagesThatDownload() {
		for _, frame := range p.Frames() {
			asking.Go(func() {
				_ = wire.Recover(func() error { return b.expectDownloadsOf(ctx, frame, session, p.TabID) })() // a frame that does not answer claims none
			})
		}
	}
	asking.Wait()
	b.Downloads.Event(created)
}

func (b *Browser) pagesThatDownload() map[*page.Page]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	sessions := map[*page.Page]string{}
	for id, t := range b.live {
		if session := b.downloaderIn(id); session != "" && t.page != nil {
			sessions[t.page] = session
		}
	}
	return sessions
}

func (b *Browser) expectDownloadsOf(ctx context.Context, frame *page.Frame, session string, tab int) error {
	probe, err := frame.Probe(ctx)
	if err != nil {
		return err
	}
	urls, err := probe.TakeDownloads(ctx)
	for _, url := range urls {
		b.Downloads.Expect(download.Announcement{Session: session, Tab: tab, URL: url, Sure: true, Requested: true})
	}
	return err
}
