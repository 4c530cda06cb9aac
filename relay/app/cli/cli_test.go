package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
	"pgregory.net/rapid"

	"pi-browser/core/wire"
	"pi-browser/relay"
)

func TestFlagsMayStandAnywhere(t *testing.T) {
	root := rootCommand()
	global := rapid.SampledFrom([][]string{
		{"--json"}, {"--json=false"}, {"--launch"}, {"--session", "call"}, {"--session", "--"}, {"--browser", "--json"}, {"--browser="},
	})
	local := rapid.SampledFrom([][]string{{"-i"}, {"--find", "--json"}, {"--find=-h"}, {"--timeout", "-1"}})
	word := rapid.SampledFrom([]string{"call", "help", "-", "", "-5", "- item", "--a b", `{"a":"--json=1"}`, "session=a"})
	rapid.Check(t, func(t *rapid.T) {
		globals := slices.Concat(rapid.SliceOf(global).Draw(t, "before")...)
		args := append(slices.Clone(globals), "snapshot")
		var flags, words []string
		for _, kind := range rapid.SliceOf(rapid.IntRange(0, 2)).Draw(t, "shape") {
			part := []*rapid.Generator[[]string]{global, local, rapid.SliceOfN(word, 1, 1)}[kind].Draw(t, "part")
			into := []*[]string{&globals, &flags, &words}[kind]
			args, *into = append(args, part...), append(*into, part...)
		}
		got := split(root, append(args, "--", "--json", "--"))
		if got.check() != nil || got.help || !slices.Equal(got.globals, globals) || !slices.Equal(got.flags, flags) ||
			!slices.Equal(got.words, append(words, "--json", "--")) {
			t.Fatalf("%q became %+v", args, got)
		}
	})
}

func eachCommand(c *cli.Command, visit func(*cli.Command)) {
	for _, sub := range c.Subcommands {
		visit(sub)
		eachCommand(sub, visit)
	}
}

func TestNoFlagHidesAGlobalOne(t *testing.T) {
	root := rootCommand()
	eachCommand(root, func(c *cli.Command) {
		var names []string
		for _, f := range slices.Concat(root.Flags, c.Flags) {
			names = append(names, f.Names()...)
		}
		if slices.Sort(names); len(slices.Compact(slices.Clone(names))) != len(names) {
			t.Errorf("%s has a flag twice: %v", c.Name, names)
		}
	})
}

func inTestHome(t *testing.T) invocation {
	t.Setenv("PI_BROWSER_HOME", t.TempDir())
	return invocation{ctx: t.Context()}
}

func TestExamplesOfShortCommandsAreValidCalls(t *testing.T) {
	in := inTestHome(t)
	for _, s := range shortcuts() {
		for _, example := range s.examples {
			if strings.Contains(example, " < ") || strings.Contains(example, fromEnv) {
				continue // a batch takes neither
			}
			if _, err := stepOf(in, strings.TrimPrefix(example, "--launch ")); err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}

func TestWordsBecomeArguments(t *testing.T) {
	in := inTestHome(t)
	for given, want := range map[string]string{
		`type 007`:                       `{"text":"007"}`,
		`type e1 true`:                   `{"target":"e1","text":"true"}`,
		`type --target e1 null`:          `{"target":"e1","text":"null"}`,
		`fill e1 ""`:                     `{"target":"e1","text":""}`,
		`fill e1 a e2 'b c'`:             `{"fields":[{"target":"e1","text":"a"},{"target":"e2","text":"b c"}]}`,
		`select e1 "a, b" ' c'`:          `{"action":"selectOption","target":"e1","values":["a, b"," c"]}`,
		`extract --urls a,b --urls c`:    `{"urls":["a,b","c"]}`,
		`scroll -1.5`:                    `{"deltaY":-1.5}`,
		`wait --text="a b" --timeout 10`: `{"text":"a b","timeoutMs":10}`,
		`wait e1 --until hidden`:         `{"state":"hidden","target":"e1"}`,
		`upload a.pdf`:                   `{"files":["a.pdf"]}`,
		`upload e1 a b`:                  `{"files":["a","b"],"target":"e1"}`,
		`download wait a`:                `{"action":"wait","path":"a"}`,
		`download start u a`:             `{"action":"start","path":"a","url":"u"}`,
		`scroll down`:                    `deltaY must be a number, not "down"`,
		`fill e1`:                        `usage: pi-browser fill TARGET TEXT`,
		`fill e1 Ada Lovelace`:           `quote text that has spaces`,
		`fill e1 "Ada`:                   `a quote must`,
		`fill e1 “Ada”`:                  `a quote must be straight`,
		`wait --text="a b`:               `a quote must`,
		`click e1 --tab t2`:              `there is no flag --tab`,
		`type -h`:                        `put -- before`,
	} {
		read, err := stepOf(in, given)
		got := wire.JSON(read.Args)
		if _ = got.Canonicalize(); err != nil && !strings.Contains(err.Error(), want) || err == nil && string(got) != want {
			t.Errorf("%s became %s, %v; want %s", given, got, err, want)
		}
	}
}

func TestQuotedWordsComeBack(t *testing.T) {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("a-=\\\"' #é\t\n")))).Draw(t, "words")
		var typed []string
		for _, word := range words {
			if strings.Contains(word, "'") || rapid.Bool().Draw(t, "double") {
				typed = append(typed, `"`+escaper.Replace(word)+`"`)
			} else {
				typed = append(typed, "'"+word+"'")
			}
		}
		if got, err := splitWords(strings.Join(typed, " ")); err != nil || !slices.Equal(got, words) {
			t.Fatalf("%s became %q, %v", typed, got, err)
		}
	})
}

func TestDefaultSessionOrder(t *testing.T) {
	order := strings.Fields(`PI_BROWSER_SESSION AGENT_BROWSER_SESSION CODEX_THREAD_ID CLAUDE_PID AGENT_BROWSER_SESSION_ID
		PI_SESSION_ID ZED_SESSION_ID AMP_THREAD_ID ANY_CONVERSATION_ID WT_SESSION TERM_SESSION_ID ITERM_SESSION_ID`)
	environment := []string{"XDG_SESSION_ID=2", "GNOME_DESKTOP_SESSION_ID=this-is-deprecated", "EMPTY_SESSION_ID=", "AGENT_BROWSER_SESSION_NAME=saved"}
	if got := findSession("", environment); got != (sessionID{"default", "default"}) {
		t.Error(got)
	}
	for _, name := range slices.Backward(order) {
		environment = append(environment, name+"=of="+name)
		if got := findSession("", environment); got != (sessionID{"of=" + name, name}) {
			t.Errorf("with %s: %v", name, got)
		}
	}
	if got := findSession("given", environment); got.ID != "given" {
		t.Error(got)
	}
	long := "A_THREAD_ID=" + strings.Repeat("x", relay.MaxSessionID)
	if a, b := findSession("", []string{long + "a"}), findSession("", []string{long + "b"}); a == b || len(a.ID) > relay.MaxSessionID {
		t.Error(a, b)
	}
}
