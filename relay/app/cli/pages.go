package cli

import (
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"pi-browser/core/wire"
)

func shortcuts() []shortcut {
	return []shortcut{
		{name: "open", tool: "navigate", words: "url", examples: []string{"open example.com", "--launch open localhost:3000"}},
		{name: "back"},
		{name: "forward"},
		{name: "reload"},
		{name: "snapshot", words: "[target]", examples: []string{"snapshot -i", "snapshot --find Total", "snapshot @e7"}},
		{name: "extract", words: "[target]", examples: []string{"extract --main", "extract --urls example.com/a --urls example.com/b"}},
		{name: "screenshot", words: "[path]", examples: []string{"screenshot", "screenshot page.png --full-page"}},
		{name: "click", words: "target", examples: []string{"click @e3", `click "getByRole('button', {name: 'Save'})"`}},
		{name: "dblclick", tool: "double_click", words: "target"},
		{name: "hover", tool: "locator", action: "hover", words: "target", usage: "Move the mouse over an element."},
		{name: "drag", tool: "locator", action: "dragTo", words: "target to", usage: "Drag an element onto another."},
		{
			name: "fill", words: "target text", read: readFields,
			usage:    "Replace a field's text. More pairs fill a whole form. A select takes an option's label, a checkbox true or false.",
			flags:    []cli.Flag{&cli.StringFlag{Name: fromEnv, Usage: "`VAR` Take the text from this variable, and keep it out of the reply"}},
			examples: []string{`fill @e1 "Ada Lovelace"`, "fill @e1 Ada @e2 Norway @e3 true", "fill @e4 --from-env SHOP_PASSWORD", "fill @e4 --from-secret shop"},
		},
		{name: "select", tool: "locator", action: "selectOption", words: "target values...", usage: "Choose options of a select, by label or value."},
		{name: "check", tool: "locator", action: "check", words: "target", usage: "Tick a checkbox or a radio button."},
		{name: "uncheck", tool: "locator", action: "uncheck", words: "target", usage: "Clear a checkbox."},
		{name: "type", words: "[target] text", examples: []string{`type @e1 "Osl"`}},
		{name: "press", tool: "press_key", words: "[target] key", examples: []string{"press Enter", "press @e1 ControlOrMeta+a"}},
		{name: "scroll", words: "[target] deltaY", examples: []string{"scroll 600", "scroll @e7 -200", `scroll @e7 --until "Order 512"`, "scroll 0 --delta-x 300"}},
		{name: "wait", words: "[target]", examples: []string{`wait --text "Order placed"`, "wait .spinner --until hidden", "wait --url /done --timeout-ms 60000"}},
		{name: "dialog", words: "action [text]", examples: []string{"dialog accept"}},
		{
			name: "eval", tool: "evaluate", words: "expression", read: readExpression, note: "- reads it from standard input.",
			examples: []string{"eval document.title", `eval "(el) => el.href" --target @e3`, "eval - < count.js"},
		},
		{name: "upload", words: "[target] files...", examples: []string{"upload @e5 front.jpg back.jpg", "upload cv.pdf", "upload --files a.pdf --files b.pdf"}},
		{
			name: "download", words: "url [path]", shown: "URL|wait|list|cancel [PATH]", read: readDownload,
			usage:    "Download a URL, or wait for, list or cancel the session's downloads. After a click, wait also returns one that has just finished.",
			examples: []string{"download example.com/report.pdf report.pdf", "download wait receipt.pdf"},
		},
		{name: "state", words: "action path", examples: []string{"state save login.json", "--launch state load login.json"}},
		{name: "console", examples: []string{"console --level error"}},
		{name: "network", words: "[requestId]", examples: []string{"network --type fetch --status 5xx"}},
	}
}

func shortCommands(run func(shortcut, invocation) error) (commands []*cli.Command) {
	for _, s := range shortcuts() {
		commands = append(commands, s.command(run))
	}
	return commands
}

func readFields(in invocation, args arguments) error {
	tool, _ := findTool("fill")
	if in.IsSet(fromEnv) {
		text := os.Getenv(in.String(fromEnv))
		if text == "" {
			// What was given is not repeated: with a $ too many, it is the secret.
			return usagef("the variable that --%s names is not set, or is empty; give its name without a $, and export it", fromEnv)
		}
		if args["text"] != nil || place(in, tool, "target", args) != nil {
			return usagef("usage: pi-browser fill TARGET --%s VAR", fromEnv)
		}
		args["text"] = wire.JSON(text)
		return nil
	}
	if args["fromSecret"] != nil {
		return place(in, tool, "target", args)
	}
	if in.NArg() <= 2 || in.NArg()%2 == 1 {
		return place(in, tool, "target text", args)
	}
	var fields []arguments
	for i := 0; i < in.NArg(); i += 2 {
		fields = append(fields, arguments{"target": wire.JSON(in.Args().Get(i)), "text": wire.JSON(in.Args().Get(i + 1))})
	}
	args["fields"] = wire.JSON(fields)
	return nil
}

// How long `download URL` waits for the file. The tool would only start it, which leaves a shell nothing to go on with.
const downloadPatienceMs = 600_000

func readDownload(in invocation, args arguments) error {
	tool, _ := findTool("download")
	switch first := in.Args().First(); {
	case first == "start":
		return place(in, tool, "action url [path]", args)
	case slices.Contains(property(tool, "action").Enum, first):
		return place(in, tool, "action [path]", args)
	case args["timeoutMs"] == nil:
		args["timeoutMs"] = wire.JSON(downloadPatienceMs)
	}
	args["action"] = wire.JSON("start")
	return place(in, tool, "url [path]", args)
}

func readExpression(in invocation, args arguments) error {
	tool, _ := findTool("evaluate")
	if err := place(in, tool, "expression", args); err != nil || in.Args().First() != standardInput {
		return err
	}
	source, err := readText(in.ctx, standardInput, wire.MaxArguments)
	args["expression"] = wire.JSON(source)
	return err
}
