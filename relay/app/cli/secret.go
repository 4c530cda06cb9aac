package cli

import (
	"fmt"
	"regexp"
	"strings"

	"pi-browser/core/wire"
)

const fromEnv = "from-env"

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// withheld is the reply to filling in a variable's value, without any text of the page or the call.
// To blank the value out would not do: pages show it cut, spaced, encoded or in capitals.
func withheld(reply wire.Reply, variable string) wire.Reply {
	if !reply.OK {
		cause, _, _ := strings.Cut(reply.Error.Message, "\n")
		cause = quoted.ReplaceAllString(strings.TrimRight(cause, ".:"), `"…"`)
		failure := wire.Error{Code: reply.Error.Code, Held: reply.Error.Held}
		if failure.ID != "" { // the reply to confirming it must be withheld too
			failure.Message = strings.Replace(cause, "confirm "+failure.ID, fmt.Sprintf("confirm %s --%s %s", failure.ID, fromEnv, variable), 1) + "."
		} else {
			failure.Message = fmt.Sprintf("%s. Text is left out, as it could show %s; a snapshot has the page.", cause, variable)
		}
		failure.Question = ""
		return wire.Failure(&failure)
	}
	var data struct {
		Fields []struct {
			AsWanted bool `json:"asWanted"`
		} `json:"fields"`
	}
	holds := "The field does not hold it as given: the page changed it, or moved on."
	if wire.ParseJSON(reply.Data, &data) == nil && len(data.Fields) == 1 && data.Fields[0].AsWanted {
		holds = "The field holds it."
	}
	text := fmt.Sprintf("Filled from %s. %s What followed is left out, as it could show the value.", variable, holds)
	return wire.Reply{OK: true, Text: text, Data: wire.JSON(data)}
}
