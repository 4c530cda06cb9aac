package login

import (
	"maps"
	"slices"
	"sync"
)

// Take gives a tab at most this many origins other than its destination, since each costs a page load.
const maxOtherOrigins = 20

// StorageCache is what a session keeps of storage between calls. The zero value is ready, and safe for concurrent use.
//
// sessionStorage belongs to one tab, so what is loaded waits here until a tab has shown a page with it. After that it is the page's, and is not given again.
type StorageCache struct {
	mu      sync.Mutex
	waiting map[string]*offer
	unmoved map[string]Origin // localStorage and IndexedDB as they were last read, of origins that no tab has shown since
}

type offer struct {
	items Items
	tabs  []int // those that have it
}

// Offer keeps an origin's sessionStorage for the next tab that goes there. The tabs have it already.
func (t *StorageCache) Offer(origin string, items Items, tabs ...int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiting == nil {
		t.waiting = map[string]*offer{}
	}
	t.waiting[origin] = &offer{items, tabs}
	if len(items) == 0 {
		delete(t.waiting, origin)
	}
}

// Waiting returns what has been offered and not used.
func (t *StorageCache) Waiting() map[string]Items {
	t.mu.Lock()
	defer t.mu.Unlock()
	waiting := map[string]Items{}
	for origin, o := range t.waiting {
		waiting[origin] = o.items
	}
	return waiting
}

// Take returns what a tab must be given on its way to an origin: that one's, and what no tab has yet, since it may be sent on from there.
func (t *StorageCache) Take(tab int, destination string) (taken []Origin) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, origin := range slices.Sorted(maps.Keys(t.waiting)) {
		if o := t.waiting[origin]; origin == destination && !slices.Contains(o.tabs, tab) || len(o.tabs) == 0 && len(taken) < maxOtherOrigins {
			o.tabs, taken = append(o.tabs, tab), append(taken, Origin{Origin: origin, Session: o.items})
		}
	}
	return taken
}

// Arrived records that a tab has loaded a page of an origin.
func (t *StorageCache) Arrived(tab int, origin string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if o := t.waiting[origin]; o != nil && slices.Contains(o.tabs, tab) {
		delete(t.waiting, origin)
	}
}

// Cached returns an origin's localStorage and IndexedDB, if they are known without a visit.
func (t *StorageCache) Cached(origin string) (stored Origin, known bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	stored, known = t.unmoved[origin]
	return stored, known
}

// Remember notes them until Invalidate.
func (t *StorageCache) Remember(stored Origin) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unmoved == nil {
		t.unmoved = map[string]Origin{}
	}
	t.unmoved[stored.Origin] = stored
}

// Invalidate records that an origin's storage may have changed.
func (t *StorageCache) Invalidate(origin string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.unmoved, origin)
}
