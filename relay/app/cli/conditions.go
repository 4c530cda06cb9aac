package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/core/call"
	"pi-browser/core/wire"
)

func emulateShortcut() shortcut {
	return shortcut{
		name: "emulate", words: "[device]", usage: "Emulate a device, a user's settings or a slow network in the tab, until --reset.",
		examples: []string{`emulate "iPhone 15"`, "emulate --width 320 --color-scheme dark", "emulate --network offline", "emulate --reset"},
	}
}

func routeShortcut() shortcut {
	return shortcut{
		name: "route", words: "action [url]", read: readRoute,
		flags:    []cli.Flag{&cli.StringSliceFlag{Name: "header", Usage: "`NAME:VALUE` Of the mocked response. Can be repeated", KeepSpace: true}},
		examples: []string{"route add /api/orders --path orders.json", "route add /api/pay --method POST --status 503 --times 1", "route clear"},
	}
}

func readRoute(in invocation, tool call.Tool, args arguments) error {
	headers := map[string]string{}
	for _, header := range in.StringSlice("header") {
		name, value, ok := strings.Cut(header, ":")
		if !ok {
			return usagef(`--header takes a name and a value, as in "Retry-After: 5"`)
		}
		headers[name] = strings.TrimSpace(value)
	}
	if len(headers) > 0 {
		args["headers"] = wire.JSON(headers)
	}
	return place(in, tool, "action [url]", args)
}
