package call

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// MaxText is the most characters that a reply has, unless its call asks for more. The rest goes to a file.
const MaxText = 50_000

// Say adds a line of ours to the reply. Any tool it names becomes available.
func (c *Call) Say(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	c.activateNamed(line)
	c.Show(line)
}

// Show adds text that comes from a page.
func (c *Call) Show(text string) { c.Lines = append(c.Lines, c.MaskText(text)) }

// dropReply takes back all that the reply holds so far.
func (c *Call) dropReply() {
	c.Lines, c.HidSecret = nil, false
	c.Reply.Data, c.Reply.Image, c.Reply.ImageType, c.Reply.Files = nil, nil, "", nil
}

// SetValue sets the result of a read.
func (c *Call) SetValue(v any) {
	c.Reply.Data = wire.JSON(struct {
		Value any `json:"value"`
	}{v})
}

// Progress tells the client how a long call is going.
func (c *Call) Progress(format string, args ...any) {
	own := Masker{Named: c.Named, Reveals: c.Reveals} // progress may be told from several goroutines, and is no part of the reply
	c.send(wire.Frame{Kind: wire.KindProgress, ID: c.Frame.ID, Body: wire.JSON(own.MaskText(fmt.Sprintf(format, args...)))})
}

var toolName = regexp.MustCompile(Prefix + `[a-z_]+`)

func (c *Call) activateNamed(text string) {
	for _, name := range toolName.FindAllString(text, -1) {
		if tool, ok := catalog[name]; ok && tool.Tier != Entry && !slices.Contains(c.Reply.Activate, name) {
			c.Reply.Activate = append(c.Reply.Activate, name)
		}
	}
}

func (c *Call) activateTier(tier Tier) {
	for _, tool := range Catalog() {
		if tool.Tier == tier {
			c.activateNamed(tool.Name)
		}
	}
}

// finish completes the reply.
func (c *Call) finish(ctx context.Context, failure error) (err error) {
	c.Reply.OK = failure == nil
	if failure != nil {
		failed := wire.Failure(c.maskError(failure))
		advice, _, _ := strings.Cut(failed.Text, "\n")
		c.activateNamed(advice)
		c.Reply.Error, c.Lines = failed.Error, slices.Insert(c.Lines, 0, failed.Text)
	}
	if err := c.Session.ReserveRefs(); err != nil {
		return err
	}
	if c.tabID != 0 && c.Reply.Tab == nil {
		if c.Reply.Tab, err = c.Session.ViewSince(ctx, c.tabID, c.tabAhead); err != nil {
			return err
		}
	}
	c.Reply.Text = c.withinLimit(ctx, strings.Join(c.Lines, "\n"))
	if c.HidSecret {
		c.Reply.Text += "\n" + maskedNote
	}
	c.hideNamedInData()
	// Both travel in one frame, and a result that large is in the file.
	if len(c.Reply.Data)+len(c.Reply.Text)+len(c.Reply.Image) > wire.MaxFrame/2 {
		c.Reply.Data, c.Reply.Image = nil, nil
	}
	return nil
}

// withinLimit returns as much of a reply's text as it may hold. If that is not all, all of it goes to a file.
func (c *Call) withinLimit(ctx context.Context, text string) string {
	const noteRoom = 500
	limit, length := max(MaxText, c.MaxChars), utf8.RuneCountInString(text)
	if length <= limit {
		return text
	}
	rest := "the rest could not be saved"
	if path, err := c.SaveFile(ctx, Saving{}, "reply.txt", []byte(text)); err == nil {
		rest = "all of it is in " + path
	}
	start := string([]rune(text[:min(len(text), utf8.UTFMax*limit)])[:limit-noteRoom])
	return fmt.Sprintf("%s\n[Cut at %d of %d characters; %s]", quote.CloseFence(start), limit-noteRoom, length, rest)
}

// ShowValue replies with a value, as JSON so that page text stays on one line.
func (p *PageCall) ShowValue(value any) {
	p.SetValue(value)
	p.Show(quote.JSON(wire.JSON(value)))
}

// SayCurrent tells which tab calls mean now.
func (c *Call) SayCurrent(ctx context.Context) {
	if id, _, err := c.Session.Current(); err == nil {
		if tab, _ := c.Session.View(ctx, id); tab != nil {
			c.Show(c.Session.Row(*tab))
		}
	}
}

// SayBlocked tells how many entries a listing lacks because the session's rules block their sites.
func (c *Call) SayBlocked(leftOut int, noun string) {
	if leftOut > 0 {
		c.Say("[%s on blocked sites left out]", wording.Count(leftOut, noun))
	}
}
