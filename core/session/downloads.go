package session

import (
	"pi-browser/core/download"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// followDownloads passes on what a host's event or a tab's notice says of downloads. The lock must be held.
func (k *Browser) followDownloads(f wire.Frame) {
	const begins = "Page.downloadWillBegin"
	switch f.Method {
	case port.DownloadCreated, port.DownloadChanged:
		k.Downloads.Event(f)
	case port.NavigationDropped, begins:
		// The first is the only sign from a tab without the debugger, such as the one that a link to a file opens.
		held, life := k.book.Tabs[f.Tab], k.live[f.Tab]
		if held == nil || held.Awaiting != "" || held.Taken || k.book.Sessions[held.Session].HandedOff || held.Claimed && (life == nil || !life.attached) {
			return
		}
		var about struct {
			URL  string `json:"url"`
			Name string `json:"suggestedFilename"`
		}
		if wire.ParseJSON(f.Body, &about) == nil {
			k.Downloads.Expect(download.Sign{Session: held.Session, Tab: f.Tab, URL: about.URL, Name: about.Name, Sure: f.Method == begins})
		}
	}
}
