package generated

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"pi-browser/core/panel"
	"pi-browser/core/panel/activity"
	"pi-browser/core/policy"
	"pi-browser/core/policy/approval"
	"pi-browser/core/port"
	"pi-browser/core/routine"
	"pi-browser/core/session"
	"pi-browser/core/wire"
	"pi-browser/relay/link"
	"pi-browser/relay/router"
)

// interfaces holds a value of each Go struct that a file declares, by its name in TypeScript. A struct that is not listed is written inline.
type interfaces map[string]any

// wireTypes pass over the link.
var wireTypes = interfaces{
	"Frame": wire.Frame{}, "Reply": wire.Reply{}, "ReplyError": wire.Error{}, "Tab": wire.Tab{}, "Tidied": wire.Tidied{},
	"FileRequest": wire.FileRequest{}, "Prepare": wire.Prepare{}, "Pairing": link.Pairing{}, "Greeting": link.Greeting{},
	"Status": router.Status{}, "BrowserStatus": router.BrowserStatus{}, "PauseState": router.PauseState{}, "Drafts": wire.Drafts{},
}

// coreTypes pass between the core and the extension.
var coreTypes = interfaces{
	"Overview": panel.Overview{}, "Settings": session.Settings{}, "Session": panel.Session{}, "HeldTab": panel.HeldTab{}, "Action": activity.Action{},
	"Guard": panel.GuardView{}, "Request": approval.Request{}, "RequestRecord": approval.Record{},
	"Rule": policy.Switch{}, "Coverage": policy.Coverage{}, "BadEntry": policy.BadEntry{},
	"Fence": port.Fence{}, "Tally": port.Tally{}, "Finished": activity.Finished{},
	"Recording": panel.Recording{}, "Draft": panel.Draft{}, "DraftStep": panel.DraftStep{}, "SavedRoutine": panel.SavedRoutine{},
	"RoutineInput": routine.Input{}, "RoutineResult": routine.Result{},
}

func (all interfaces) source() []byte {
	source := bytes.NewBufferString("// Generated from the Go types by `go run ./testharness/cmd/generate`. Do not edit.\n")
	for _, name := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(source, "\nexport interface %s %s\n", name, all.members(reflect.TypeOf(all[name]), ""))
	}
	return source.Bytes()
}

func (all interfaces) members(t reflect.Type, indent string) string {
	text := "{\n"
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(cmp.Or(field.Tag.Get("json"), field.Tag.Get("cbor")), ",")
		if name == "" || name == "-" {
			continue
		}
		if strings.Contains(options, "omit") {
			name += "?"
		}
		kind := all.typeOf(field.Type, indent+"  ")
		if field.Type == reflect.TypeFor[[]byte]() && field.Tag.Get("cbor") != "" {
			kind = "Uint8Array"
		}
		text += fmt.Sprintf("%s  %s: %s;\n", indent, name, kind)
	}
	return text + indent + "}"
}

func (all interfaces) typeOf(t reflect.Type, indent string) string {
	for name, value := range all {
		if reflect.TypeOf(value) == t {
			return name
		}
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[wire.RawJSON]():
		return "unknown"
	case kind == reflect.String, t == reflect.TypeFor[[]byte](): // JSON has bytes in base64
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind >= reflect.Int && kind <= reflect.Float64:
		return "number"
	case kind == reflect.Pointer:
		return all.typeOf(t.Elem(), indent)
	case kind == reflect.Slice:
		return all.typeOf(t.Elem(), indent) + "[]"
	case kind == reflect.Map:
		return "Record<string, " + all.typeOf(t.Elem(), indent) + ">"
	case kind == reflect.Struct:
		return all.members(t, indent)
	}
	panic(fmt.Sprintf("%s has no TypeScript form", t))
}
