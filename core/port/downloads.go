package port

import (
	"context"

	"pi-browser/core/wire"
)

// CanDownload is the capability of a host that follows, starts and cancels downloads.
const CanDownload = "downloads"

// The operations on downloads. Key is a download's id.
const (
	OpStartDownload  = "downloads.start" // of URL, as the signed-in user; the result is its id
	OpGetDownload    = "downloads.get"   // null if the browser has forgotten it
	OpCancelDownload = "downloads.cancel"
	OpReadDownload   = "downloads.read" // part of a complete one's file, as bytes. Only the extension has it
)

// Events about downloads, whose body is a Download.
const (
	DownloadCreated = "download.created" // anyone's: the browser does not say which tab it came from
	DownloadChanged = "download.changed" // only ID is set
	// NavigationDropped says that the frame's tab asked for URL and got no document, as when that is a download.
	NavigationDropped = "download.suspected"
)

// The states of a download.
const (
	Downloading = "in_progress"
	Downloaded  = "complete"
	Interrupted = "interrupted"
)

// DownloadCancelled is the Error of a download that was cancelled.
const DownloadCancelled = "USER_CANCELED"

// Download is a download as the browser has it. Times are Unix milliseconds.
type Download struct {
	ID       string `json:"id"`
	URL      string `json:"url"`
	FinalURL string `json:"finalUrl,omitempty"` // after redirects
	State    string `json:"state,omitempty"`
	Error    string `json:"error,omitempty"`
	Name     string `json:"name,omitempty"`
	Path     string `json:"path,omitempty"`
	Type     string `json:"type,omitempty"`
	Received int64  `json:"received,omitzero"`
	Total    int64  `json:"total,omitzero"` // 0 or less if unknown
	Started  int64  `json:"started,omitzero"`
	Ended    int64  `json:"ended,omitzero"`
	Held     bool   `json:"held,omitzero"` // the browser takes it for dangerous, and waits for the user to keep it
}

// File is what the relay needs to know a finished download on disk.
func (d Download) File() wire.FileDownload {
	return wire.FileDownload{Path: d.Path, Size: d.Received, Started: d.Started, Ended: d.Ended}
}

// Download returns a download, or nil if the browser has forgotten it.
func (p *Port) Download(ctx context.Context, id string) (*Download, error) {
	return Ask[*Download](ctx, p, OpGetDownload, Params{Key: id})
}

// ReadDownload returns up to wire.FileChunk bytes of a complete download's file, from start.
func (p *Port) ReadDownload(ctx context.Context, id string, start int64) ([]byte, error) {
	var chunk blob
	err := p.request(ctx, operation(OpReadDownload, struct {
		Key    string `json:"key"`
		Start  int64  `json:"start"`
		Length int    `json:"length"`
	}{id, start, wire.FileChunk}), &chunk)
	return chunk, err
}
