package tools

import (
	"context"
	"slices"
	"time"

	"pi-browser/core/download"
)

// How long a reply waits for a popup's server to answer, which shows whether it is a page or a file.
const popupAnswerBound = 1500 * time.Millisecond

// reportSideline ends an action. It tells of popups, downloads and file choosers, and reports whether there were any.
func (p *pageCall) reportSideline(ctx context.Context) bool {
	sideline := p.Page.Effects()
	popups := p.announcePopups(ctx, sideline.Popups)
	downloads := p.reportDownloads(ctx)
	if sideline.FileChooser {
		p.sayChooser()
	}
	if sideline.WindowsAsked > 0 && popups+downloads == 0 {
		p.say("The page asked for a new window, but none stayed open.")
	}
	return sideline.WindowsAsked+len(sideline.Popups)+downloads > 0 || sideline.FileChooser
}

func (p *pageCall) sayChooser() {
	p.say("The page asked for a file. Its chooser was not shown to the user; answer it with browser_upload and no target.")
}

// announcePopups returns how many it told of. One that has closed again, or is about to since it only led to a file, is no news.
func (p *pageCall) announcePopups(ctx context.Context, ids []int) (told int) {
	log, deadline := p.downloads(), time.Now().Add(popupAnswerBound)
	for _, id := range ids {
		onlyFile := false
		_, _ = log.Await(ctx, deadline, func() bool { // a call that was cancelled has no reply to spoil
			tab, _ := p.keeper.Port.Tab(ctx, id)
			unanswered := tab != nil && tab.Title == ""
			onlyFile = unanswered && slices.ContainsFunc(log.Entries(), func(e download.Entry) bool { return e.Tab == id })
			return !unanswered || onlyFile
		})
		if popup, _ := p.session.View(ctx, id); popup != nil && !onlyFile {
			told++
			p.say("A popup opened; browser_select_tab goes to it:")
			p.show(p.session.Row(*popup))
		}
	}
	return told
}
