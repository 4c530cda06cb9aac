// Package script runs an agent's JavaScript in a page's own world.
package script

import (
	"cmp"
	"context"
	_ "embed" // for plain.js
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/page/probe"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

//go:embed plain.js
var plainModule string

var _, plainFunction, _ = strings.Cut(plainModule, "export ")

const objectGroup = "pi-browser script"

var functionStart = regexp.MustCompile(`^(async\s*)?(function\b|(\w+|\([^()]*\))\s*=>)`)

// Script is an expression, statements, or a function to call.
type Script struct {
	Source  string
	Session page.Session
	// Element, if set, is the function's argument, and `element` in an expression.
	Element cdp.BackendNodeID
	Timeout time.Duration
	// MapStack, if set, rewrites the stack of what the script throws.
	MapStack func(stack string) string

	isCondition bool
}

// Run returns the script's value as JSON, or nil if that is undefined. It awaits a promise.
func (s Script) Run(ctx context.Context) (wire.RawJSON, error) {
	late := wire.Errorf(wire.Timeout, "The script did not finish within %s. What it had done by then stays done.", s.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, late)
	defer cancel()
	defer s.Session.PostLater(runtime.CommandReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
	value, err := s.run(ctx)
	thrown, threw := errors.AsType[thrownError](err)
	if threw && s.MapStack != nil {
		thrown = thrownError(s.MapStack(string(thrown)))
	}
	switch {
	case threw: // the page chooses what is thrown, so it is quoted
		err = wire.Errorf(wire.ScriptError, "The script threw %s", quote.String(string(thrown), 1000))
	case port.Refused(err) && probe.IsGone(err):
		err = wire.Errorf(wire.ScriptError, "The page navigated before the script gave its result.")
	case port.Refused(err):
		err = wire.Errorf(wire.ScriptError, "%v", err)
	}
	return value, err
}

func (s Script) run(ctx context.Context) (wire.RawJSON, error) {
	var element []*runtime.CallArgument
	if s.Element != 0 {
		resolved, err := cdp.Call(ctx, s.Session, cdpdom.ResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: s.Element, ObjectGroup: objectGroup})
		if err != nil {
			return nil, err
		}
		element = []*runtime.CallArgument{{ObjectID: resolved.Object.ObjectID}}
	}
	value, err := s.evaluate(ctx, element)
	if err != nil {
		return nil, err
	}
	if value.Type == "function" {
		value, err = s.callOn(ctx, value.ObjectID, "function(element) { return this(element) }", false, element)
	}
	switch {
	case err != nil:
		return nil, err
	case s.isCondition:
		return s.truth(ctx, value)
	case value.ObjectID != "":
		return s.serialize(ctx, value.ObjectID)
	case value.UnserializableValue != "":
		return wire.JSON(strings.TrimSuffix(string(value.UnserializableValue), "n")), nil
	case value.Subtype == "null":
		return wire.RawJSON("null"), nil
	}
	return value.Value, nil
}

// serialize returns an object as JSON, or nil if it has no such form.
func (s Script) serialize(ctx context.Context, object runtime.RemoteObjectID) (wire.RawJSON, error) {
	value, err := s.callOn(ctx, object, plainFunction, true, nil)
	if err != nil {
		return nil, err
	}
	var text string
	if err := wire.ParseJSON(value.Value, &text); err != nil || text == "" {
		return nil, err
	}
	return wire.RawJSON(text), nil
}

// evaluate tries the ways in which the source may be meant. Only a form that does not compile is passed over, so nothing runs twice.
func (s Script) evaluate(ctx context.Context, element []*runtime.CallArgument) (value *runtime.RemoteObject, err error) {
	source := strings.TrimSpace(s.Source)
	expression, body := "("+strings.TrimSuffix(source, ";")+"\n)", "(async (element) => {\n"+source+"\n})"
	forms := []string{source, body}
	switch {
	case element != nil:
		forms = []string{expression, body}
	case functionStart.MatchString(source):
		// Called within the evaluation, it comes under that command's time limit, which is the only way to stop a loop.
		forms = []string{"((f) => typeof f === 'function' ? f() : f)" + expression, source, body}
	case strings.HasPrefix(source, "{"):
		forms = []string{expression, source, body}
	}
	var first error
	for _, form := range forms {
		if element != nil {
			value, err = s.callOn(ctx, element[0].ObjectID, "async function(element) { return "+form+" }", false, element)
		} else {
			// The console's mode: it allows a top-level await, and declaring a name again.
			value, err = outcome(cdp.Call(ctx, s.Session, runtime.Evaluate, runtime.EvaluateParams{
				Expression: form, ObjectGroup: objectGroup, ReplMode: new(true), AwaitPromise: new(true),
				Timeout: runtime.TimeDelta((s.Timeout + 100*time.Millisecond).Milliseconds()),
			}))
		}
		if _, uncompiled := errors.AsType[compileError](err); !uncompiled {
			return value, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

func (s Script) callOn(ctx context.Context, object runtime.RemoteObjectID, function string, byValue bool,
	args []*runtime.CallArgument) (*runtime.RemoteObject, error) {
	returned, err := cdp.Call(ctx, s.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: object, FunctionDeclaration: function, Arguments: args, ReturnByValue: &byValue, AwaitPromise: new(true), ObjectGroup: objectGroup,
	})
	return outcome(runtime.EvaluateResult(returned), err)
}

type compileError string

func (e compileError) Error() string { return string(e) }

// Code implements the interface by which wire.AsError finds a code.
func (compileError) Code() wire.Code { return wire.ScriptError }

type thrownError string

func (e thrownError) Error() string { return string(e) }

func outcome(returned runtime.EvaluateResult, err error) (*runtime.RemoteObject, error) {
	thrown := returned.ExceptionDetails
	if err != nil || thrown == nil {
		return returned.Result, err
	}
	description := thrown.Text
	if e := thrown.Exception; e != nil {
		description = cmp.Or(e.Description, string(e.Value), string(e.UnserializableValue), "undefined")
		if e.Type == "string" {
			_ = wire.ParseJSON(e.Value, &description) // the browser has just said what it is
		}
		// One that is thrown while the script runs, as by JSON.parse, has a stack, and is reported as a rejection or with one.
		if e.ClassName == "SyntaxError" && thrown.Text == "Uncaught" && thrown.StackTrace == nil && !strings.Contains(description, "\n    at ") {
			return nil, compileError(quote.Line(description))
		}
	}
	return nil, thrownError(description)
}

//go:embed brief.js
var briefModule string

var _, briefFunction, _ = strings.Cut(briefModule, "export ")

// ExpandObjects asks the page what the objects in console messages hold. One that cannot be read keeps the text that it has.
func ExpandObjects(ctx context.Context, p *page.Page, messages []*journal.Message) {
	asked := map[*journal.Part]port.Await{}
	for _, m := range messages {
		for i, part := range m.Parts {
			if part.Object != "" {
				asked[&m.Parts[i]] = p.SessionOf(m.Child).Start(ctx, runtime.CommandCallFunctionOn, runtime.CallFunctionOnParams{
					ObjectID: runtime.RemoteObjectID(part.Object), FunctionDeclaration: briefFunction, ReturnByValue: new(true), Silent: new(true),
				})
			}
		}
	}
	for part, await := range asked {
		var returned runtime.CallFunctionOnResult
		var text string
		err := await(ctx, &returned)
		if err != nil && !port.Refused(err) {
			continue // a later read may ask again
		}
		part.Object = ""
		if err == nil && returned.ExceptionDetails == nil && wire.ParseJSON(returned.Result.Value, &text) == nil {
			part.Text = cmp.Or(text, part.Text)
		}
	}
}
