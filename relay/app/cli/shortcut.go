package cli

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"pi-browser/core/tools"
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
	read func(in invocation, args arguments) error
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
}

var capital = regexp.MustCompile(`[A-Z]`)

func namesOf(argument string) []string {
	if names := flagNames[argument]; names != nil {
		return names
	}
	return []string{strings.ToLower(capital.ReplaceAllString(argument, "-$0"))}
}

func (s shortcut) declaration() tools.Tool {
	tool, _ := findTool(cmp.Or(s.tool, s.name))
	return tool
}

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
		return &cli.StringSliceFlag{Name: names[0], Aliases: names[1:], Usage: value + usage + when(usage != "", ". ") + "Can be repeated", Hidden: hidden, KeepSpace: true}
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
		return args, s.read(in, args)
	}
	if s.name == "scroll" && args["until"] != nil {
		s.words = "[target]" // it goes on until it finds the text
	}
	return args, place(in, s.declaration(), s.words, args)
}

// place deals out the words. Optional slots are filled from the left, as far as there are words to spare.
func place(in invocation, tool tools.Tool, pattern string, args arguments) error {
	slots := slices.DeleteFunc(strings.Fields(pattern), func(slot string) bool { return args[slotName(slot)] != nil })
	optional := func(slot string) bool { return strings.HasPrefix(slot, "[") }
	words := in.Args().Slice()
	spare := len(words) - len(slices.DeleteFunc(slices.Clone(slots), optional))
	placed := arguments{}
	for _, slot := range slots {
		if spare < 0 || optional(slot) && spare == 0 {
			continue
		} else if optional(slot) {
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
	} else if spare < 0 {
		return wrongArguments(in.Context)
	}
	maps.Copy(args, placed)
	return nil
}

func (s shortcut) run(in invocation) error {
	args, err := s.arguments(in)
	if err != nil {
		return err
	}
	return connected(func(c caller) error { return c.do(s.declaration().Name, wire.JSON(args)) })(in)
}
