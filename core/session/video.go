package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/panel/activity"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/render/video"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

// The browser holds each video in memory until it is saved.
const maxVideos = 8

// filming is a session's video, and its video.Subject: the tab that the agent used last. The Browser's lock guards it.
type filming struct {
	Session
	ledger.Video
	recorder *video.Recorder
	tab      int
}

// StartVideo begins the session's video in the locked tab, for a view of that size.
func (t *LockedTab) StartVideo(ctx context.Context, width, height float64, envelope wire.Envelope) error {
	b, s := t.browser, t.Session
	b.arranging.Lock() // so that no other start comes between the check and the record
	defer b.arranging.Unlock()
	if err := s.mayStartVideo(); err != nil {
		return err
	}
	started := ledger.Video{ID: rand.Text(), Site: policy.SiteOf(t.Loading().URL), NoSensitiveSites: envelope.NoSensitiveSites}
	if err := video.Open(ctx, b.Port, started.ID, width, height); err != nil {
		b.Port.Tell(port.OpCloseVideo, port.VideoParams{ID: started.ID}) // it may yet open
		return err
	}
	started.Began = time.Now().UnixMilli()
	return b.update(func(*ledger.Ledger) {
		s.join().Video = &started
		b.film(s.ID, "")
		t.film()
	})
}

func (s Session) mayStartVideo() error {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	if s.browser.state(s.ID).filming != nil {
		return wire.Errorf(wire.InvalidArgument, "This session is recording a video already. Use the action stop first.")
	}
	running := 0
	for _, state := range s.browser.sessions {
		if state.filming != nil {
			running++
		}
	}
	if running >= maxVideos {
		return wire.Errorf(wire.TooLarge, "This browser is recording %d videos, which is the limit. Try again when one has stopped.", maxVideos)
	}
	return nil
}

// film records the video that the ledger has for a session. The lock must be held.
func (b *Browser) film(session, gap string) {
	f := &filming{Session: Session{browser: b, ID: session}, Video: *b.book.Sessions[session].Video}
	f.recorder = video.Record(b.lifetime, b.Port, f.Video.ID, time.UnixMilli(f.Began), f, gap)
	b.state(session).filming, b.state(session).savedVideo = f, ""
}

// Film turns the session's video, if it has one, to the locked tab.
func (t *LockedTab) Film() {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	t.film()
}

func (t *LockedTab) film() {
	if state := t.browser.sessions[t.Session.ID]; state != nil && state.filming != nil {
		state.filming.tab, t.filmed = t.ID, time.Now()
		t.Config.Pointer.CompareAndSwap(nil, &page.PointerTrack{})
	}
}

// Video returns the session's recorder and the tab that it is turned to. Without one, saved is where the latest video went.
func (s Session) Video() (recorder *video.Recorder, tab int, saved string) {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	state := cmp.Or(s.browser.sessions[s.ID], &sessionState{})
	if state.filming == nil {
		return nil, 0, state.savedVideo
	}
	return state.filming.recorder, state.filming.tab, ""
}

// EndVideo forgets a video, which is at the path if it has been saved.
func (s Session) EndVideo(recorder *video.Recorder, saved string) {
	b := s.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	state := b.sessions[s.ID]
	if state == nil || state.filming == nil || state.filming.recorder != recorder {
		return
	}
	recorder.Close()
	state.filming, state.savedVideo, b.book.Sessions[s.ID].Video = nil, saved, nil
	for _, id := range b.book.TabsOf(s.ID) {
		b.tab(id).Config.Pointer.Store(nil)
	}
	b.saveSoon()
}

// dropVideo is for a session that ends with no call that could write the file. The side panel tells of the loss. The lock must be held.
func (b *Browser) dropVideo(session string) {
	if state := b.state(session); state.filming != nil {
		state.filming.recorder.Close()
		state.activity.Put(&activity.Action{Tool: "video", Variant: "stop", Started: time.Now().UnixMilli(), Error: wire.Cancelled}, func() {})
	}
}

// subject returns the tab that the video is turned to or, once that has gone, the session's latest. The lock must be held.
func (f *filming) subject() (*Tab, *ledger.Tab) {
	b, id := f.browser, f.tab
	if held := b.book.Tabs[id]; held == nil || held.Session != f.Session.ID {
		id = b.book.Latest(f.Session.ID)
	}
	return b.live[id], b.book.Tabs[id]
}

// Page implements video.Subject.
func (f *filming) Page() (*page.Page, string) {
	b := f.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	const withUser, unused = "the user had the tab", "no tab was in use"
	t, held := f.subject()
	if t == nil || held == nil {
		return nil, unused
	}
	picking := b.Picking()
	switch {
	case b.isWithUser(held), t.userSeen.After(t.filmed), picking != nil && picking.Tab == t.ID:
		return nil, withUser
	case t.page != nil && t.page.Ended() == nil && !t.filmed.IsZero():
		return t.page, ""
	case t.calls > 0:
		return nil, "" // the debugger is on its way
	}
	return nil, unused
}

// Withholds implements video.Subject. No call is there to ask for approval, so only that of the start counts.
func (f *filming) Withholds(address string) string {
	b := f.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	rules, site := b.rulesOf(f.Session.ID), policy.SiteOf(address)
	rules.NoSensitiveSites = f.NoSensitiveSites
	verdict := rules.JudgeSite(site, policy.Read)
	if verdict.Refusal != nil || len(verdict.Questions) > 0 && site != f.Site || address == "" && rules.HasSiteRules() || b.IsOwnPage(address) {
		return "the rules withheld the page or one of its frames"
	}
	return ""
}

// PollUser implements video.Subject.
func (f *filming) PollUser() {
	b := f.browser
	b.mu.Lock()
	t, _ := f.subject()
	b.mu.Unlock()
	switch {
	case t == nil:
	case b.hasUnseenUser():
		t.pollUnseenUser()
	default:
		_ = t.pollInput() // a page that cannot answer now has told of its input as that came
	}
}

// pollUnseenUser is pollProbes for a video, which must neither attach the debugger nor decide whose the tab is.
func (t *Tab) pollUnseenUser() {
	b := t.browser
	b.mu.Lock()
	p := t.page
	b.mu.Unlock()
	if p == nil || p.Main() == nil {
		return
	}
	ctx, cancel := context.WithTimeout(b.lifetime, inputPollTimeout)
	defer cancel()
	latest, _ := p.LatestInput(ctx) // it is asked again for the next picture
	at := time.UnixMilli(latest)
	b.mu.Lock()
	defer b.mu.Unlock()
	if at.After(t.userSeen) && latest != 0 && !t.Config.Input.Covers(journal.AnyInput, at, at) {
		t.userSeen = at
	}
	if held := b.book.Tabs[t.ID]; held != nil && t.calls == 0 && held.Document != p.Loading().Document && !t.isOrWasActing() {
		t.userSeen = time.Now()
	}
}
