package call

import (
	"context"
	"fmt"

	"pi-browser/core/action"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/wording"
)

// reportingOverflow adds to work in a page under an emulated viewport: it tells how the page fails to fit.
func reportingOverflow(ctx context.Context, work func(*PageCall) error) func(*PageCall) error {
	return func(p *PageCall) error {
		if err := work(p); err != nil || p.Page == nil || !p.Page.Conditions().Value().Emulation.HasViewport() {
			return err
		}
		// Any call after a fix tells that it has worked, or a later action would seem to have done that.
		if !p.ShownPage && (p.Tab.Misfit == "" || p.InBatch() || !p.Page.IsIdleWebPage()) {
			return nil
		}
		ctx, cancel := context.WithTimeout(ctx, MinAnswerTime)
		defer cancel()
		misfit, err := p.describeMisfit(ctx)
		switch {
		case err != nil: // the work is done, and the next reply tells
			return nil
		case misfit != "" && (p.RepeatsOverflow || misfit != p.Tab.Misfit):
			p.Show("[" + misfit + "]")
		case misfit == "" && p.Tab.Misfit != "":
			p.Say("[The page fits its viewport now]")
		}
		p.Tab.Misfit = misfit
		return nil
	}
}

func (p *PageCall) describeMisfit(ctx context.Context) (string, error) {
	top, err := p.Page.Probe(ctx)
	if err != nil {
		return "", err
	}
	fit, err := top.Overflow(ctx)
	if err != nil {
		return "", err
	}
	var text string
	if emulated := p.Page.Conditions().Value().Emulation; emulated.Device.Mobile && fit.Width > emulated.Width+1 {
		why := wording.Either(fit.HasMeta, "by its", "and shrunk, for lack of a")
		text = fmt.Sprintf("The page is laid out %d px wide, %s viewport meta tag", fit.Width, why)
	}
	if fit.Excess == 0 {
		return text, nil
	}
	text += wording.When(text != "", ". ") + fmt.Sprintf("The page overflows its %d px viewport by %d px", fit.Width, fit.Excess)
	if fit.Cause == 0 {
		return text, nil
	}
	cause, err := action.ElementOf(ctx, p.Page.Main(), fit.Cause)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s: %s reaches furthest, and is %d px wide", text, snapshot.Describe(cause.Node, p.RefOf), fit.CauseWidth), nil
}
