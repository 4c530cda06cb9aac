package call

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// Prefix starts the name of every tool.
const Prefix = wire.ToolPrefix

// Tier says when a client with lazy tools offers a tool.
type Tier string

// The tiers.
const (
	Entry    Tier = "entry"    // from the start
	Everyday Tier = "everyday" // once an entry tool has been used
	Extra    Tier = "extra"    // when asked for, or when a reply names it
)

// Tool is a tool's declaration. With the tags of its arguments, it holds all that the rest of the program knows of the tool.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Tier        Tier            `json:"tier"`
	Category    policy.Category `json:"category"`
	// Actions lists, by category, the values of the argument `action` that are of another category than the tool.
	Actions map[policy.Category]string `json:"-"`

	Needs   string `json:"-"` // a capability of the host, without which the tool answers UNSUPPORTED
	Leaves  bool   `json:"-"` // it takes its tab off the page, so the rules on that page's site do not apply
	Ungated bool   `json:"-"` // it reads and changes nothing that a rule is about, unless through other tools
	Alone   bool   `json:"-"` // it cannot be a step of a batch
	// A routine keeps the calls that do something, and leaves out those of the categories that only read. These two list the values of
	// `action` for which that is otherwise, or are Always: a routine returns what the first find, and the second only look.
	Finds string `json:"-"`
	Looks string `json:"-"`
	// AlwaysAnswers is for the tool that tells whether the browser is there: neither a pause nor a policy stops it.
	AlwaysAnswers bool `json:"-"`
	// Unlisted keeps it out of the side panel's latest actions.
	Unlisted bool `json:"-"`

	args   reflect.Type
	schema func() *schema.Schema
	run    func(ctx context.Context, c *Call, args any) error
}

// Always stands for all of a tool's actions.
const Always = "*"

// Handler runs a tool whose arguments are an A.
type Handler[A any] func(ctx context.Context, c *Call, args A) error

// Arguments implement these where tags cannot state a fact.
type (
	// checker says which arguments go together. It runs before any tab is touched, or any step of a batch is taken.
	checker interface{ Check() error }
	// categorizer gives the call's categories, its main one first, or nil to go by the declaration.
	categorizer interface{ Categories() []policy.Category }
	// pointer gives the point of the viewport that the call acts at, in place of a target.
	pointer interface {
		Point(context.Context, *PageCall) (probe.Point, bool)
	}
	// skipper reports whether the call has nothing to do, so that no rule asks about it.
	skipper interface {
		Skip(context.Context, *Call) bool
	}
)

var catalog = map[string]*Tool{}

// Declare adds a tool, named without the prefix. It is for init functions.
func Declare[A any](tool Tool, run Handler[A]) {
	tool.run = func(ctx context.Context, c *Call, args any) error { return run(ctx, c, *args.(*A)) }
	register(&tool, reflect.TypeFor[A]())
}

// register is apart from Declare, since a generic function is compiled once for each tool.
func register(tool *Tool, args reflect.Type) {
	tool.Name, tool.args = Prefix+tool.Name, args
	tool.schema = sync.OnceValue(func() *schema.Schema { return schema.For(args) })
	catalog[tool.Name] = tool
}

// Catalog lists the tools that have been declared, by name.
func Catalog() (tools []Tool) {
	for _, name := range slices.Sorted(maps.Keys(catalog)) {
		tools = append(tools, *catalog[name])
	}
	return tools
}

// ByName finds a tool, with or without the prefix of its name.
func ByName(name string) (*Tool, error) {
	full := Prefix + strings.TrimPrefix(name, Prefix)
	if tool := catalog[full]; tool != nil {
		return tool, nil
	}
	names := slices.Sorted(maps.Keys(catalog))
	if near, ok := spelling.Closest(full, names); ok {
		return nil, wire.Errorf(wire.InvalidArgument, "There is no tool %s. Did you mean %s?", quote.String(name, 60), near)
	}
	return nil, wire.Errorf(wire.InvalidArgument, "There is no tool %s. There are: %s.", quote.String(name, 60), strings.Join(names, ", "))
}

// Schema describes the tool's arguments.
func (t Tool) Schema() *schema.Schema { return t.schema() }

// ReadOnly reports whether a client may run the tool without asking. One that can write a file, load an address, run code
// or do more than one thing may not.
func (t Tool) ReadOnly() bool {
	return t.Category == policy.Read && !t.Schema().Has("action") && !slices.ContainsFunc(t.Schema().Properties, func(p schema.Property) bool {
		return slices.Contains([]schema.Meaning{schema.Path, schema.Address, schema.Code}, p.Schema.Meaning())
	})
}

// Repeatable reports whether a routine can hold the tool. Of those about tabs, it can only open and close its own.
func (t Tool) Repeatable() bool {
	return !t.Alone && (t.Category != policy.Tabs || t.Name == Prefix+"close_tab")
}

// UnsupportedBy returns why a host cannot run the tool, or nil.
func (t Tool) UnsupportedBy(host port.Host) error {
	switch {
	case t.Needs == "" || host.Can(t.Needs):
		return nil
	case host.ExtensionID == "":
		return wire.Errorf(wire.Unsupported, "%s needs the extension: without it this browser gives no access to %s.", t.Name, t.Needs)
	}
	return wire.Errorf(wire.Unsupported, "%s cannot work here: this browser gives the extension no access to %s.", t.Name, t.Needs)
}

// Request is a tool with arguments that have been checked.
type Request struct {
	Tool *Tool
	commonArgs

	Args wire.RawJSON
	args any // a pointer to the tool's own type
}

// commonArgs mean the same in every tool that has them.
type commonArgs struct {
	Action string `json:"action"`
	OnTab
}

// Parse finds a tool, and checks its arguments.
func Parse(name string, args wire.RawJSON) (r Request, err error) {
	if len(args) > wire.MaxArguments {
		return r, wire.ArgumentsTooLarge(len(args))
	}
	if r.Tool, err = ByName(name); err != nil {
		return r, err
	}
	if r.Args, err = r.Tool.Schema().Check(args); err != nil {
		return r, err
	}
	r.args = reflect.New(r.Tool.args).Interface()
	if err := cmp.Or(wire.ParseJSON(r.Args, r.args), wire.ParseJSON(r.Args, &r.commonArgs)); err != nil {
		return r, wire.Errorf(wire.InvalidArgument, "The arguments cannot be read: %v", err)
	}
	if args, ok := r.args.(checker); ok {
		return r, args.Check()
	}
	return r, nil
}

// Categories returns the kinds of thing that the call does, its main one first.
func (r Request) Categories() []policy.Category {
	if args, ok := r.args.(categorizer); ok && args.Categories() != nil {
		return args.Categories()
	}
	for category, actions := range r.Tool.Actions {
		if r.isAmong(actions) {
			return []policy.Category{category}
		}
	}
	return []policy.Category{r.Tool.Category}
}

func (r Request) isAmong(actions string) bool {
	return actions == Always || slices.Contains(strings.Fields(actions), r.Action)
}

// Finds reports whether the call waits for something, or finds something out, for a routine.
func (r Request) Finds() bool { return r.isAmong(r.Tool.Finds) }

// Reads reports whether the call can change nothing.
func (r Request) Reads() bool {
	return slices.Equal(r.Categories(), []policy.Category{policy.Read}) || r.Tool.Category == policy.History || r.isAmong(r.Tool.Looks)
}

func (r Request) shortName() string { return strings.TrimPrefix(r.Tool.Name, Prefix) }

// String describes the call for its trace, without what it would enter.
func (r Request) String() string {
	texts := r.Tool.Schema().Texts(r.Args)
	words := slices.Concat([]string{r.shortName(), r.Action}, texts[schema.Target], texts[schema.Address], texts[schema.Path], texts[schema.Source])
	for range texts[schema.Secret] {
		words = append(words, mask.Masked)
	}
	return quote.Line(quote.Cut(strings.Join(words, " "), 2000))
}
