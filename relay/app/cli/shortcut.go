package cli

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"pi-browser/core/call"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// shortcut is a command that calls one tool. Its help and its flags come from the catalog.
type shortcut struct {
	name string
	tool string // if it has another name
	// words names the tool's arguments that are given by position, as in "[target] files...". The rest are flags.
	words string
	shown string // in the help, in place of words
	// action makes the command one action of its tool, with no flag but --timeout-ms.
	action   string
	usage    string // in place of the tool's description
	note     string // after it
	examples []string
	flags    []cli.Flag // besides the tool's
	// read takes the words itself, when they do not map onto arguments one by one.
	read func(in invocation, tool call.Tool, args arguments) error
}

// The flags that are not named after their argument, or have a second name. --state is a global flag's name.
var flagNames = map[string][]string{
	"state": {"until"}, "interactive": {"interactive", "i"}, "timeoutMs": {"timeout-ms", "timeout"}, "fullPage": {"full-page", "full"},
}

// What the catalog leaves unsaid, since a model pays for each word of it.
var argumentNotes = map[string]string{
	"timeoutMs": "How long to wait", "maxChars": "The most characters to print", "cursor": "Go on from where a reply that was cut says",
	"target": "Only this element", "interactive": "Only what can be acted on", "diff": "Only what has changed",
	"main": "Only the article", "urls": "Read this page in a temporary tab", "annotate": "Draw refs on the picture",
	"overwrite": "Replace a file that pi-browser did not write", "userRequested": "The user asked for exactly this", "resubmit": "Send a form's data again",
	"fullPage": "The whole page, not only what is in view", "text": "Text to wait for", "textGone": "Text that must go",
	"tile": "Save this part of the latest long picture", "secrets": "Do not mask passwords and tokens in the reply",
	"compare": "An earlier PNG: tell what has changed", "expression": "JavaScript that must become true",
}

var capital = regexp.MustCompile(`[A-Z]`)

func namesOf(argument string) []string {
	if names := flagNames[argument]; names != nil {
		return names
	}
	return []string{strings.ToLower(capital.ReplaceAllString(argument, "-$0"))}
}

func (s shortcut) declaration() call.Tool { return findTool(cmp.Or(s.tool, s.name)) }

func slotName(slot string) string { return strings.Trim(slot, "[].") }

// flagged lists the tool's arguments that a flag can give.
func (s shortcut) flagged() schema.Properties {
	return slices.DeleteFunc(slices.Clone(s.declaration().Schema().Properties), func(p schema.Property) bool {
		givenOtherwise := slices.Contains([]string{"browser", "tabId", "force", "action"}, p.Name)
		ofAction := s.action == "" || p.Name == "timeoutMs" || s.action == "dragTo" && p.Name == "holdMs"
		return givenOtherwise || cmp.Or(p.Schema.Items, p.Schema).Type == "object" || !ofAction
	})
}

func (s shortcut) command(run func(shortcut, invocation) error) *cli.Command {
	tool, slots := s.declaration(), strings.Fields(s.words)
	var shown []string
	for _, slot := range slots {
		name := strings.ToUpper(namesOf(slotName(slot))[0])
		if p := property(tool, slotName(slot)); p != nil && len(p.Enum) > 0 {
			name = strings.Join(p.Enum, "|")
		}
		shown = append(shown, strings.Replace(slot, slotName(slot), name, 1))
	}
	c := command(s.name, cmp.Or(s.shown, strings.Join(shown, " ")), cmp.Or(s.usage, tool.Description), 0, many, func(in invocation) error { return run(s, in) })
	c.Description, c.Flags = s.note, slices.Clone(s.flags)
	for _, p := range s.flagged() {
		c.Flags = append(c.Flags, flagFor(p, slices.ContainsFunc(slots, func(slot string) bool { return slotName(slot) == p.Name })))
	}
	return withExamples(c, s.examples...)
}

func flagFor(p schema.Property, hidden bool) cli.Flag {
	names, usage, one := namesOf(p.Name), cmp.Or(p.Schema.Description, argumentNotes[p.Name]), cmp.Or(p.Schema.Items, p.Schema)
	value := "`" + cmp.Or(strings.Join(one.Enum, "|"), when(one.Type == "string", "TEXT"), "N") + "` "
	switch p.Schema.Type {
	case "boolean":
		return &cli.BoolFlag{Name: names[0], Aliases: names[1:], Usage: usage, Hidden: hidden}
	case "array":
		usage += when(usage != "", ". ") + "Can be repeated"
		return &cli.StringSliceFlag{Name: names[0], Aliases: names[1:], Usage: value + usage, Hidden: hidden, KeepSpace: true}
	}
	return &cli.StringFlag{Name: names[0], Aliases: names[1:], Usage: value + usage, Hidden: hidden}
}

// encode turns words into a value of the schema's type. One that does not fit stays a string, for the schema's check to name.
func encode(s *schema.Schema, words ...string) wire.RawJSON {
	if s.Items != nil {
		items := make([]wire.RawJSON, len(words))
		for i, word := range words {
			items[i] = encode(s.Items, word)
		}
		return wire.JSON(items)
	}
	if raw := wire.RawJSON(words[0]); s.Type != "string" && raw.IsValid() && raw.Kind() != 'n' {
		return raw
	}
	return wire.JSON(words[0])
}

// arguments reads the call that a command line stands for.
func (s shortcut) arguments(in invocation) (arguments, error) {
	if slices.ContainsFunc(in.Args().Slice(), func(word string) bool { return !utf8.ValidString(word) }) {
		return nil, wire.Errorf(wire.InvalidArgument, "An argument is not valid UTF-8. Set the terminal to UTF-8.")
	}
	args := arguments{}
	if s.action != "" {
		args["action"] = wire.JSON(s.action)
	}
	for _, p := range s.flagged() {
		switch name := namesOf(p.Name)[0]; {
		case !in.IsSet(name):
		case p.Schema.Type == "boolean":
			args[p.Name] = wire.JSON(in.Bool(name))
		case p.Schema.Type == "array":
			args[p.Name] = encode(p.Schema, in.StringSlice(name)...)
		default:
			args[p.Name] = encode(p.Schema, in.String(name))
		}
	}
	if s.read != nil {
		return args, s.read(in, s.declaration(), args)
	}
	if s.name == "scroll" && args["until"] != nil {
		s.words = "[target]" // it goes on until it finds the text
	}
	return args, place(in, s.declaration(), s.words, args)
}

// place deals out the words. Optional slots are filled from the left, as far as there are words to spare.
func place(in invocation, tool call.Tool, pattern string, args arguments) error {
	slots := slices.DeleteFunc(strings.Fields(pattern), func(slot string) bool { return args[slotName(slot)] != nil })
	optional := func(slot string) bool { return strings.HasPrefix(slot, "[") }
	words := in.Args().Slice()
	spare := len(words) - len(slices.DeleteFunc(slices.Clone(slots), optional))
	placed := arguments{}
	for _, slot := range slots {
		if spare < 0 || optional(slot) && spare == 0 {
			continue
		}
		if optional(slot) {
			spare--
		}
		taken := 1
		if strings.Contains(slot, "...") {
			taken, spare = 1+spare, 0
		}
		placed[slotName(slot)], words = encode(property(tool, slotName(slot)), words[:taken]...), words[taken:]
	}
	if spare > 0 {
		return usagef("%v; quote text that has spaces", wrongArguments(in.Context))
	}
	if spare < 0 {
		return wrongArguments(in.Context)
	}
	maps.Copy(args, placed)
	return nil
}

func (s shortcut) run(in invocation) error {
	if err := s.checkDroppedRef(in); err != nil {
		return err
	}
	args, err := s.arguments(in)
	if err != nil {
		return err
	}
	return connected(func(c caller) error { return c.do(s.declaration().Name, wire.JSON(args)) })(in)
}

func shortcuts() []shortcut {
	return []shortcut{
		{name: "open", tool: "navigate", words: "url", examples: []string{"open example.com", "--launch open localhost:3000"}},
		{name: "back"},
		{name: "forward"},
		{name: "reload"},
		{name: "snapshot", words: "[target]", examples: []string{"snapshot -i", "snapshot --find Total", "snapshot e7"}},
		{name: "extract", words: "[target]", examples: []string{"extract --main", "extract --urls example.com/a --urls example.com/b"}},
		{name: "screenshot", words: "[path]", examples: []string{"screenshot", "screenshot page.png --full-page", "screenshot --compare page.png"}},
		{name: "click", words: "target", examples: []string{"click e3", `click "getByRole('button', {name: 'Save'})"`}},
		{name: "dblclick", tool: "double_click", words: "target"},
		{name: "hover", tool: "locator", action: "hover", words: "target", usage: "Move the mouse over an element."},
		{name: "drag", tool: "locator", action: "dragTo", words: "target to", usage: "Drag an element onto another."},
		{
			name: "fill", words: "target text", read: readFields,
			usage: "Replace a field's text. More pairs fill a whole form. A select takes an option's label, a checkbox true or false.",
			flags: []cli.Flag{&cli.StringFlag{Name: fromEnv, Usage: "`VAR` Take the text from this variable, and keep it out of the reply"}},
			examples: []string{`fill e1 "Ada Lovelace"`, "fill e1 Ada e2 Norway e3 true",
				"fill e4 --from-env SHOP_PASSWORD", "fill e4 --from-secret shop"},
		},
		{name: "select", tool: "locator", action: "selectOption", words: "target values...", usage: "Choose options of a select, by label or value."},
		{name: "check", tool: "locator", action: "check", words: "target", usage: "Tick a checkbox or a radio button."},
		{name: "uncheck", tool: "locator", action: "uncheck", words: "target", usage: "Clear a checkbox."},
		{name: "type", words: "[target] text", examples: []string{`type e1 "Osl"`}},
		{name: "press", tool: "press_key", words: "[target] key", examples: []string{"press Enter", "press e1 ControlOrMeta+a"}},
		{
			name: "scroll", words: "[target] deltaY",
			examples: []string{"scroll 600", "scroll e7 -200", `scroll e7 --until "Order 512"`, "scroll 0 --delta-x 300"},
		},
		{
			name: "wait", words: "[target]",
			examples: []string{`wait --text "Order placed"`, "wait .spinner --until hidden", "wait --url /done --timeout-ms 60000"},
		},
		{name: "dialog", words: "action [text]", examples: []string{"dialog accept"}},
		{
			name: "eval", tool: "evaluate", words: "expression", read: readExpression, note: "- reads it from standard input.",
			examples: []string{"eval document.title", `eval "(el) => el.href" --target e3`, "eval - < count.js"},
		},
		{
			name: "upload", words: "[target] files...",
			examples: []string{"upload e5 front.jpg back.jpg", "upload cv.pdf", "upload --files a.pdf --files b.pdf"},
		},
		{
			name: "download", words: "url [path]", shown: "URL|wait|list|cancel [PATH]", read: readDownload,
			usage:    "Download a URL, or wait for, list or cancel the session's downloads. After a click, wait also returns one that has just finished.",
			examples: []string{"download example.com/report.pdf report.pdf", "download wait receipt.pdf"},
		},
		{name: "state", words: "action path", examples: []string{"state save login.json", "--launch state load login.json"}},
		{name: "styles", words: "target [properties...]", examples: []string{"styles e3", "styles .banner width margin"}},
		{name: "perf", words: "action [path]", examples: []string{"perf start", "perf stop trace.json"}},
		{name: "video", words: "action [path]", examples: []string{"video start", "video stop demo.webm"}},
		{name: "pick", words: "[prompt]", examples: []string{"pick", `pick "Which button do you mean?"`, "pick --timeout-ms 0"}},
		{name: "console", examples: []string{"console --level error"}},
		emulateShortcut(),
		routeShortcut(),
		{name: "network", words: "[requestId]", examples: []string{"network --type fetch --status 5xx", "network --path requests.har"}},
		{name: "audit", words: "[target]", examples: []string{"audit", "audit --rule color-contrast"}},
		{name: "storage", words: "action [area] [name] [value]", examples: []string{"storage list", "storage set local theme dark", "storage clear cookies"}},
	}
}

func shortCommands(run func(shortcut, invocation) error) (commands []*cli.Command) {
	for _, s := range shortcuts() {
		commands = append(commands, s.command(run))
	}
	return commands
}

func readFields(in invocation, tool call.Tool, args arguments) error {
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
const downloadTimeoutMs = 600_000

func readDownload(in invocation, tool call.Tool, args arguments) error {
	switch first := in.Args().First(); {
	case first == "start":
		return place(in, tool, "action url [path]", args)
	case slices.Contains(property(tool, "action").Enum, first):
		return place(in, tool, "action [path]", args)
	case args["timeoutMs"] == nil:
		args["timeoutMs"] = wire.JSON(downloadTimeoutMs)
	}
	args["action"] = wire.JSON("start")
	return place(in, tool, "url [path]", args)
}

func readExpression(in invocation, tool call.Tool, args arguments) error {
	if err := place(in, tool, "expression", args); err != nil {
		return err
	}
	if in.Args().First() != standardInput {
		return nil
	}
	source, err := readText(in.ctx, standardInput, wire.MaxArguments)
	args["expression"] = wire.JSON(source)
	return err
}
