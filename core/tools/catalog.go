// Package tools declares every tool once, with its arguments and its handler side by side, and runs calls.
package tools

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

const prefix = "browser_"

// Tools that the relay merges over several browsers.
const (
	Status       = prefix + "status"
	Cleanup      = prefix + "cleanup"
	ContextReset = prefix + "context_reset"
)

// Tier says when a client with lazy tools offers a tool.
type Tier string

// The tiers.
const (
	Entry    Tier = "entry"    // from the start
	Everyday Tier = "everyday" // once an entry tool has been used
	Extra    Tier = "extra"    // when asked for, or when a reply names it
)

// Tool is a tool's declaration.
type Tool struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tier        Tier     `json:"tier"`
	Category    Category `json:"category"`

	needs  string // a capability of the host
	schema func() *schema.Schema
	check  func(args wire.RawJSON) error // nil if the schema says it all
	run    func(ctx context.Context, c *call, args wire.RawJSON) error
}

// Schema describes the tool's arguments.
func (t Tool) Schema() *schema.Schema { return t.schema() }

var catalog = map[string]Tool{}

// Anywhere is in every tool's arguments. The relay reads Browser, and the call's screen Secrets.
type Anywhere struct {
	Browser string `json:"browser" arg:"unlisted"`
	Secrets bool   `json:"secrets" arg:"unlisted"`
}

// checked is for arguments with rules that a schema cannot state, such as which of them go together.
type checked interface{ check() error }

// declare adds a tool whose arguments are an A.
func declare[A any](name string, tier Tier, category Category, description string, run func(context.Context, *call, A) error) {
	with := func(raw wire.RawJSON, use func(A) error) error {
		var args A
		if err := wire.ParseJSON(raw, &args); err != nil {
			return wire.Errorf(wire.InvalidArgument, "The arguments cannot be read: %v", err)
		}
		return use(args)
	}
	tool := Tool{
		Name: prefix + name, Description: description, Tier: tier, Category: category,
		schema: sync.OnceValue(func() *schema.Schema { return schema.For(reflect.TypeFor[A]()) }),
		run: func(ctx context.Context, c *call, raw wire.RawJSON) error {
			return with(raw, func(args A) error { return run(ctx, c, args) })
		},
	}
	if _, ok := any(new(A)).(checked); ok {
		tool.check = func(raw wire.RawJSON) error {
			return with(raw, func(args A) error { return any(args).(checked).check() })
		}
	}
	catalog[tool.Name] = tool
}

// requires says that a declared tool works only where the host has a capability.
// Elsewhere it answers UNSUPPORTED, and browser_capabilities says so.
func requires(name, capability string) {
	tool := catalog[prefix+name]
	tool.needs = capability
	catalog[prefix+name] = tool
}

// unsupportedBy returns why a host cannot run the tool, or nil.
func (t Tool) unsupportedBy(host port.Host) error {
	switch {
	case t.needs == "" || host.Can(t.needs):
		return nil
	case host.ExtensionID == "":
		return wire.Errorf(wire.Unsupported, "%s needs the extension: without it this browser gives no access to %s.", t.Name, t.needs)
	}
	return wire.Errorf(wire.Unsupported, "%s cannot work here: this browser gives the extension no access to %s.", t.Name, t.needs)
}

// Catalog lists the tools by name.
func Catalog() []Tool {
	return slices.SortedFunc(maps.Values(catalog), func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
}

// lookup finds a tool, and returns its arguments once they have been checked.
func lookup(name string, args wire.RawJSON) (Tool, wire.RawJSON, error) {
	tool, err := byName(name)
	if err != nil {
		return Tool{}, nil, err
	}
	if args, err = tool.schema().Check(args); err == nil && tool.check != nil {
		err = tool.check(args)
	}
	return tool, args, err
}

// byName finds a tool, with or without the prefix of its name.
func byName(name string) (Tool, error) {
	full := prefix + strings.TrimPrefix(name, prefix)
	if tool, ok := catalog[full]; ok {
		return tool, nil
	}
	names := slices.Sorted(maps.Keys(catalog))
	if near, ok := spelling.Closest(full, names); ok {
		return Tool{}, wire.Errorf(wire.InvalidArgument, "There is no tool %s. Did you mean %s?", quote.String(name, 60), near)
	}
	return Tool{}, wire.Errorf(wire.InvalidArgument, "There is no tool %s. There are: %s.", quote.String(name, 60), strings.Join(names, ", "))
}

// Check validates a call without running it, and returns the tool's full name and the browser that the arguments name.
func Check(name string, args wire.RawJSON) (tool, browser string, err error) {
	found, args, err := lookup(name, args)
	if err != nil {
		return "", "", err
	}
	var where Anywhere
	err = wire.ParseJSON(args, &where)
	return found.Name, where.Browser, err
}

// needs fails if an action's own argument is missing.
func needs(action, argument string, present bool) error {
	if present {
		return nil
	}
	return wire.Errorf(wire.InvalidArgument, "%s is required for the action %s.", argument, action)
}
