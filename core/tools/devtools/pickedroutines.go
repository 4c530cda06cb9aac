package devtools

import (
	"context"
	"fmt"

	"pi-browser/core/call"
	"pi-browser/core/pick"
	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
)

// showRoutines saves each routine among the picks to a file, and tells its steps. It returns the other picks.
func showRoutines(ctx context.Context, c *call.Call, picks []*pick.Pick) (elements []*pick.Pick, err error) {
	type shownRoutine struct {
		ID      int              `json:"id"`
		Name    string           `json:"name"`
		Path    string           `json:"path"`
		Routine *routine.Routine `json:"routine"`
	}
	var all []shownRoutine
	for _, p := range picks {
		if p.Routine == nil {
			elements = append(elements, p)
			continue
		}
		r, err := routine.Parse(p.Routine.File)
		if err != nil {
			return nil, err
		}
		path, err := c.SaveFile(ctx, call.Saving{}, "routine.json", p.Routine.File)
		if err != nil {
			c.Browser.Picks.Add(picks) // so that they can be taken again
			return nil, err
		}
		c.Show(fmt.Sprintf("Pick %d: the user showed how to do %s:", p.ID, quote.String(p.Routine.Name, 100)))
		for i, s := range r.Steps {
			c.Show(fmt.Sprintf("%d. %s", i+1, s))
		}
		for _, input := range r.Inputs {
			c.Show("Input: " + input.String())
		}
		for _, gap := range p.Routine.Gaps {
			c.Say("[Not in the routine: %s]", gap)
		}
		c.Say(`It is in %s. browser_routine {"action": "run"} runs it. To keep it, copy that file.`, quote.Defuse(path))
		all = append(all, shownRoutine{p.ID, p.Routine.Name, path, r})
	}
	if all != nil {
		c.SetValue(all)
	}
	return elements, nil
}
