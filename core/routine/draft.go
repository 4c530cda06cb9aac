package routine

import (
	"maps"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/wire"
)

// drafts turns the entries of a step log into one for each step, with the arguments that a routine can hold. Tabs are still ids.
func drafts(entries []steplog.Entry) (all []steplog.Entry, err error) {
	var opened []int
	for _, e := range entries {
		steps, err := simplify(e)
		if err != nil {
			return nil, err
		}
		isNew := e.Tab != 0 && !slices.Contains(opened, e.Tab)
		switch {
		case steps == nil, isNew && e.Tool == "close_tab":
			continue
		case isNew && e.Tool == "navigate" && e.Step == nil:
			steps[0].Tool = "new_tab"
		case isNew && e.Tool != "new_tab": // a routine never takes one of the user's tabs
			start := steplog.Entry{Tool: "new_tab", Tab: e.Tab, Outcome: steplog.Outcome{To: e.From}}
			start.Args = wire.JSON(map[string]string{"url": e.From.URL})
			all = append(all, start)
		}
		if last := len(all) - 1; last >= 0 && e.Tool == "download" && all[last].Step == nil {
			all[last].Outcome.Download = false // this step waits for it, and may move it
		}
		opened = append(opened, e.Tab, e.Outcome.Popup)
		all = appendJoining(all, steps)
	}
	return all, nil
}

// The plain tools that do what these actions of cua and dom_cua do.
var plainTools = map[string]string{"click": "click", "double_click": "double_click", "type": "type", "keypress": "press_key", "scroll": "scroll"}

// simplify returns the steps for one entry: none if it is not worth repeating, and one for each field of a form.
func simplify(e steplog.Entry) ([]steplog.Entry, error) {
	if e.Step != nil {
		return []steplog.Entry{e}, nil
	}
	request, err := call.Parse(e.Tool, e.Args)
	if err != nil {
		return nil, err
	}
	members := membersOf(e.Args)
	switch {
	case members["cursor"] != nil, e.Tool == "cua" && request.Action == "scroll":
		return nil, nil
	case e.Tool == "cua" && (members["x"] != nil || members["path"] != nil || plainTools[request.Action] == ""):
		return nil, wire.Errorf(wire.Unsupported, "A call of browser_cua acted at a point, where something else may be next time, so nothing was saved. "+
			"Do the errand with targets.")
	case e.Tool == "dom_cua" && request.Action == "downloadMedia":
		e.Tool = "locator"
	case e.Tool == "cua", e.Tool == "dom_cua":
		e.Tool = plainTools[request.Action]
	}
	if node := members["nodeId"]; node != nil {
		members["target"] = node
	}
	tool, _ := call.ByName(e.Tool)
	maps.DeleteFunc(members, func(name string, _ wire.RawJSON) bool {
		return slices.Contains(momentary, name) || !tool.Schema().Has(name) || name == "id" || name == "timeoutMs" && !e.Reads
	})
	e.Args = wire.JSON(members)
	return byField(e), nil
}

func byField(e steplog.Entry) (steps []steplog.Entry) {
	var args struct {
		Fields []wire.RawJSON `json:"fields"`
	}
	if wire.ParseJSON(e.Args, &args) != nil || args.Fields == nil {
		return []steplog.Entry{e}
	}
	for _, field := range args.Fields {
		steps = append(steps, steplog.Entry{Tool: e.Tool, Args: field, Tab: e.Tab, Targets: e.Targets})
	}
	last := &steps[len(steps)-1]
	last.From, last.Outcome = e.From, e.Outcome
	return steps
}

// appendJoining appends steps. The single keys of a password become one text, so that it can be an input.
func appendJoining(all, steps []steplog.Entry) []steplog.Entry {
	e := steps[0]
	character := []rune(textArgument(e, "key"))
	if len(character) > len("Shift+") && string(character[:len("Shift+")]) == "Shift+" {
		character = []rune(strings.ToUpper(string(character[len("Shift+"):])))
	}
	if len(character) != 1 || secretOf(e) == "" {
		return append(all, steps...)
	}
	if last := len(all) - 1; last >= 0 && all[last].Tool == "type" && secretOf(all[last]) != "" && subjectOf(all[last]).Label == subjectOf(e).Label {
		all[last].Args = typing(textArgument(all[last], "text")+string(character), textArgument(all[last], "target"))
		return all
	}
	e.Tool, e.Args = "type", typing(string(character), textArgument(e, "target"))
	return append(all, e)
}

func typing(text, target string) wire.RawJSON {
	return wire.JSON(struct {
		Text   string `json:"text"`
		Target string `json:"target,omitempty"`
	}{text, target})
}

func textArgument(e steplog.Entry, name string) (text string) {
	_ = wire.ParseJSON(membersOf(e.Args)[name], &text) // one that is absent stays empty
	return text
}

// subjectOf returns the element that a step works on.
func subjectOf(e steplog.Entry) steplog.Target {
	if target := textArgument(e, "target"); target != "" || e.Recipient == nil {
		return e.Targets[target]
	}
	return *e.Recipient
}

// secretOf names what a step enters, if that must not be written down.
func secretOf(e steplog.Entry) string {
	if e.Tool == "storage" {
		return "secret"
	}
	return subjectOf(e).Secret
}
