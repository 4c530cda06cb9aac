package page

import (
	"context"
	"maps"
	"strings"
	"time"
)

// noteAddress takes in what a frame has loaded: its document, or a part such as a script. The lock must be held.
func (f *Frame) noteAddress(url string, isDocument bool) {
	if strings.HasPrefix(url, "file:") {
		f.files[url] = f.files[url] || isDocument
	}
}

// AdmitFiles passes each local file that a frame has loaded to admit, until that fails. One that has passed is not asked about again.
func (p *Page) AdmitFiles(admit func(url string, top bool) error) error {
	p.mu.Lock()
	unchecked := map[*Frame]map[string]bool{}
	for _, f := range p.frames {
		if len(f.files) > 0 {
			unchecked[f] = maps.Clone(f.files)
		}
	}
	p.mu.Unlock()
	for f, files := range unchecked {
		for url, isDocument := range files {
			if err := admit(url, isDocument && f.IsTop()); err != nil {
				return err
			}
			p.mu.Lock()
			delete(f.files, url)
			p.mu.Unlock()
		}
	}
	return nil
}

// AwaitFrames waits a while for a new attachment to learn of the page's frames. Unlike Ready it asks nothing of the page.
func (p *Page) AwaitFrames(ctx context.Context, limit time.Duration) {
	select {
	case <-p.setUp:
	case <-ctx.Done():
	case <-time.After(limit):
	}
}
