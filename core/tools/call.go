package tools

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/page/dom"
	"pi-browser/core/policy/approval"
	"pi-browser/core/session"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// No reply's text is longer than this unless its call asks for more. The rest goes to a file.
const maxText = 50_000

// call is one call, and the reply that its handler builds.
type call struct {
	frame   wire.Frame
	keeper  *session.Browser
	session session.Session
	inLine  func() // lets the session's next call start
	send    func(wire.Frame)

	// batch is set for a step of a batch, which reports the page once, at its end.
	batch *batchState
	// gate is nil if no rule applies. approved is the hold that the call carries out.
	gate     *gate
	approved *approval.Hold

	screen
	reply    wire.Reply
	lines    []string // screened; add to them with say or show
	tabID    int
	element  *dom.Node // what it worked on
	maxChars int
}

// Run answers a call frame. It calls inLine once the call's place among those of its session is fixed.
func Run(ctx context.Context, keeper *session.Browser, f wire.Frame, inLine func(), send func(wire.Frame)) wire.Reply {
	c := &call{frame: f, keeper: keeper, session: keeper.Session(f.Envelope), inLine: inLine, send: send, screen: screen{named: &keeper.Secrets}}
	err := wire.Recover(func() error {
		if steer, ok := steering[f.Method]; ok {
			return steer(c)
		}
		if method, ok := localMethods[f.Method]; ok {
			return method(ctx, c)
		}
		c.learnSecrets(ctx)
		return c.conclude(c.dispatch(ctx, f.Method, f.Body))
	})()
	if unfinished := wire.Recover(func() error { return c.finish(context.WithoutCancel(ctx), err) })(); unfinished != nil {
		return wire.Failure(c.screenedError(unfinished))
	}
	return c.reply
}

// aside returns a call for a part of the work. It has a reply of its own, and no gate.
func (c *call) aside() *call {
	return &call{frame: c.frame, keeper: c.keeper, session: c.session, inLine: func() {}, send: c.send, screen: screen{named: c.named, reveals: c.reveals}}
}

func (c *call) dispatch(ctx context.Context, name string, args wire.RawJSON) error {
	if len(args) > wire.MaxArguments {
		return wire.ArgumentsTooLarge(len(args))
	}
	tool, args, err := lookup(name, args)
	if err == nil {
		err = cmp.Or(context.Cause(ctx), tool.unsupportedBy(c.keeper.Host))
	}
	if err != nil {
		return err
	}
	c.setScreenFor(tool, args)
	if tool.Tier == Entry {
		c.activateTier(Everyday)
	}
	return c.pass(ctx, tool, args)
}

// say adds a line of ours to the reply. Any tool it names becomes available.
func (c *call) say(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	c.activateNamed(line)
	c.show(line)
}

// show adds text that comes from a page.
func (c *call) show(text string) { c.lines = append(c.lines, c.screened(text)) }

// dropReply takes back all that the reply holds so far.
func (c *call) dropReply() {
	c.lines, c.masked = nil, false
	c.reply.Data, c.reply.Image, c.reply.ImageType, c.reply.Files = nil, nil, "", nil
}

// value sets the result of a read.
func (c *call) value(v any) {
	c.reply.Data = wire.JSON(struct {
		Value any `json:"value"`
	}{v})
}

func (c *call) progress(format string, args ...any) {
	own := screen{named: c.named, reveals: c.reveals} // progress may be told from several goroutines, and is no part of the reply
	c.send(wire.Frame{Kind: wire.KindProgress, ID: c.frame.ID, Body: wire.JSON(own.screened(fmt.Sprintf(format, args...)))})
}

var toolName = regexp.MustCompile(prefix + `[a-z_]+`)

func (c *call) activateNamed(text string) {
	for _, name := range toolName.FindAllString(text, -1) {
		if tool, ok := catalog[name]; ok && tool.Tier != Entry && !slices.Contains(c.reply.Activate, name) {
			c.reply.Activate = append(c.reply.Activate, name)
		}
	}
}

func (c *call) activateTier(tier Tier) {
	for _, tool := range Catalog() {
		if tool.Tier == tier {
			c.activateNamed(tool.Name)
		}
	}
}

// finish completes the reply.
func (c *call) finish(ctx context.Context, failure error) error {
	if c.reply.OK = failure == nil; failure != nil {
		failed := wire.Failure(c.screenedError(failure))
		advice, _, _ := strings.Cut(failed.Text, "\n")
		c.activateNamed(advice)
		c.reply.Error, c.lines = failed.Error, slices.Insert(c.lines, 0, failed.Text)
	}
	if err := c.session.ReserveRefs(); err != nil {
		return err
	}
	if c.tabID != 0 && c.reply.Tab == nil {
		var err error
		if c.reply.Tab, err = c.session.View(ctx, c.tabID); err != nil {
			return err
		}
	}
	if c.reply.Text = c.withinLimit(ctx, strings.Join(c.lines, "\n")); c.masked {
		c.reply.Text += "\n" + maskedNote
	}
	c.hideNamedInData()
	// Both travel in one frame, and a result that large is in the file.
	if len(c.reply.Data)+len(c.reply.Text)+len(c.reply.Image) > wire.MaxFrame/2 {
		c.reply.Data, c.reply.Image = nil, nil
	}
	return nil
}

// withinLimit returns as much of a reply's text as it may hold. If that is not all, all of it goes to a file.
func (c *call) withinLimit(ctx context.Context, text string) string {
	const noteRoom = 500
	limit, length := max(maxText, c.maxChars), utf8.RuneCountInString(text)
	if length <= limit {
		return text
	}
	rest := "the rest could not be saved"
	if path, err := c.saveFile(ctx, Saving{}, "reply.txt", []byte(text)); err == nil {
		rest = "all of it is in " + path
	}
	start := string([]rune(text[:min(len(text), utf8.UTFMax*limit)])[:limit-noteRoom])
	return fmt.Sprintf("%s\n[Cut at %d of %d characters; %s]", quote.CloseFence(start), limit-noteRoom, length, rest)
}
