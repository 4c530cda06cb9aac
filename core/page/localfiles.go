package page

import (
	"context"
	"strings"
	"time"
)

// noteAddress takes in what a frame has loaded. The lock must be held.
func (f *Frame) noteAddress(url string) {
	if strings.HasPrefix(url, "file:") {
		f.file = url
	}
}

// AdmitFiles passes each local file that a frame shows to admit, until that fails. A document that has passed is not asked about again.
func (p *Page) AdmitFiles(admit func(url string, top bool) error) error {
	p.mu.Lock()
	files := map[*Frame]string{}
	for _, f := range p.frames {
		if f.file != "" {
			files[f] = f.file
		}
	}
	p.mu.Unlock()
	for f, url := range files {
		if err := admit(url, f.IsTop()); err != nil {
			return err
		}
		p.mu.Lock()
		f.file = ""
		p.mu.Unlock()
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
