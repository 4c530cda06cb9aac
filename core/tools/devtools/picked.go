package devtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/pick"
	"pi-browser/core/policy"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/session"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// shownPick is a pick in the data of a reply.
type shownPick struct {
	ID        int             `json:"id"`
	TabID     int             `json:"tabId"`
	URL       string          `json:"url"`
	Ref       string          `json:"ref,omitempty"`
	Element   string          `json:"element"`
	Note      string          `json:"note,omitempty"`
	Locator   string          `json:"locator,omitempty"`
	Component *pick.Component `json:"component,omitzero"`
	Styles    pick.Styles     `json:"styles"`
	Picture   string          `json:"picture,omitempty"`
}

// showPicks grants the picks' tabs, and tells of each pick under its tab.
func showPicks(ctx context.Context, c *call.Call, picks []*pick.Pick, withNotes bool) error {
	all := []shownPick{}
	var pictures [][]byte
	for rest := picks; len(rest) > 0; {
		first := rest[0]
		count := slices.IndexFunc(rest, func(p *pick.Pick) bool { return p.Place.Tab != first.Place.Tab || p.Addresses[0] != first.Addresses[0] })
		if count < 0 {
			count = len(rest)
		}
		live, err := grant(ctx, c, rest[:count])
		if err != nil {
			c.Show(fmt.Sprintf("Picked at %s, without refs: %s", quote.URL(first.Addresses[0]), wire.AsError(err).Message))
		}
		for _, p := range rest[:count] {
			shown := showPick(c, p, live[p], err == nil, withNotes)
			shown.Picture = savePicture(ctx, c, p)
			if shown.Picture != "" {
				pictures = append(pictures, p.Picture)
			}
			all = append(all, shown)
		}
		rest = rest[count:]
	}
	c.SetValue(all)
	if len(pictures) == 0 {
		return nil
	}
	sheet, err := pick.Stack(pictures)
	if err != nil {
		return err
	}
	tiles, err := screenshot.Split(sheet)
	if err != nil {
		return err
	}
	if err := c.AttachImage(tiles, 0); err != nil {
		return err
	}
	if len(pictures) > 1 && c.Reply.Image != nil {
		c.Say("[The %s these %d pictures, from top to bottom]", wording.Either(len(tiles.Parts) > 1, "tiles have", "image has"), len(pictures))
	}
	return nil
}

// livePick is a picked element that is still in its page.
type livePick struct {
	ref  int
	line string
}

// grant claims the tab of some picks, provided that it shows the same site, and gives refs to those that are still there.
func grant(ctx context.Context, c *call.Call, picks []*pick.Pick) (map[*pick.Pick]livePick, error) {
	id := picks[0].Place.Tab
	tab, err := c.Browser.Port.Tab(ctx, id)
	if tab == nil {
		return nil, cmp.Or(err, wire.Errorf(wire.StaleTab, "Its tab has closed."))
	}
	if policy.SiteOf(tab.URL) != policy.SiteOf(picks[0].Addresses[0]) {
		return nil, wire.Errorf(wire.StaleTab, "Its tab has gone to another site, so it was not claimed.")
	}
	if _, err := c.Session.Claim(ctx, session.ListedTab{TabID: id, WindowID: tab.WindowID, Title: tab.Title, URL: tab.URL}); err != nil {
		return nil, err
	}
	live := map[*pick.Pick]livePick{}
	return live, c.WithTab(ctx, call.OnPage{OnTab: call.OnTab{TabID: id}}, func(p *call.PageCall) error {
		if err := p.Open(ctx); err != nil {
			return err
		}
		top, document, err := p.Actor.ReadAll(ctx, page.Everything)
		if err != nil {
			return err
		}
		p.SayCurrent(ctx)
		for _, picked := range picks {
			// An element that shows something else by now is not what the user meant.
			if n := picked.Find(top); n != nil && snapshot.Describe(n, nil) == picked.Element {
				live[picked] = livePick{p.RefOf(n), snapshot.Describe(n, p.RefOf)}
				p.Tab.Reported(document)
			}
		}
		return nil
	})
}

func showPick(c *call.Call, p *pick.Pick, live livePick, granted, withNote bool) shownPick {
	shown := shownPick{
		ID: p.ID, TabID: p.Place.Tab, URL: p.Addresses[0], Element: mask.Unmark(p.Element), Note: p.Note,
		Locator: p.Locator, Component: p.Component, Styles: p.Styles,
	}
	if live.ref != 0 {
		shown.Ref = fmt.Sprintf("e%d", live.ref)
	}
	gone := wording.When(granted && live.ref == 0, " (no ref: it has changed or left the page since it was picked at "+quote.URL(p.Addresses[0])+")")
	c.Show(fmt.Sprintf("Pick %d: %s%s", p.ID, cmp.Or(live.line, p.Element), gone))
	if withNote && p.Note != "" {
		c.Show("  The user's note: " + quote.String(p.Note, 2000))
	}
	if p.Component != nil {
		c.Show("  " + p.Component.String())
	}
	c.Show("  Locator: " + cmp.Or(p.Locator, "none, since it was gone when the picks were sent"))
	c.Show(fmt.Sprintf("  Styles: %d×%d %s", p.Styles.Width, p.Styles.Height, quote.String(strings.Join(p.Styles.Declarations, "; "), 2500)))
	return shown
}

// savePicture returns the path of a pick's picture, or says why it has none. The pick has left the inbox, so nothing here may fail the call.
func savePicture(ctx context.Context, c *call.Call, p *pick.Pick) string {
	if p.Picture == nil {
		c.Say("  [No picture: it was out of view]")
		return ""
	}
	for _, address := range p.Pictured {
		if !isInline(address) && cmp.Or(c.Gate.Visit(policy.SiteOf(address), policy.Read), c.AdmitFileURL(ctx, address, true)) != nil {
			c.Say("  [No picture: it shows a frame that the rules keep back]")
			return ""
		}
	}
	path, err := c.SaveFile(ctx, call.Saving{}, "pick.png", p.Picture)
	if err != nil {
		c.Say("  [No picture: %v]", err)
		return ""
	}
	c.Say("  Picture: %s", path)
	return path
}
