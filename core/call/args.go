package call

import (
	"time"

	"pi-browser/core/action"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// The usual timeouts. However short its own, a call gives a page MinAnswerTime to show that it is alive, and MinWorkTime for any one piece of work.
const (
	ElementTimeout    = 5 * time.Second
	NavigationTimeout = 30 * time.Second
	MinAnswerTime     = 1500 * time.Millisecond
	MinWorkTime       = 20 * time.Second
)

// OnTab is in the arguments of every tool that takes a tab.
type OnTab struct {
	TabID int  `json:"tabId"`
	Force bool `json:"force" arg:"unlisted"`
	Anywhere
}

// OnPage is in the arguments of every tool that works in a tab's page.
type OnPage struct {
	TimeoutMs *int `json:"timeoutMs" range:"0 600000"`
	OnTab
}

func (o OnPage) pageArgs() OnPage { return o }

// Timeout returns the call's own, or else the usual one.
func (o OnPage) Timeout(usual time.Duration) time.Duration {
	if o.TimeoutMs == nil {
		return usual
	}
	return time.Duration(*o.TimeoutMs) * time.Millisecond
}

// OptionalTarget parses an optional target.
func OptionalTarget(text string) (*action.Target, error) {
	if text == "" {
		return nil, nil
	}
	t, err := action.ParseTarget(text)
	return &t, err
}

// Anywhere is in every tool's arguments. The relay reads Browser, and the masker Secrets.
type Anywhere struct {
	Browser string `json:"browser" arg:"unlisted"`
	Secrets bool   `json:"secrets" arg:"unlisted"`
}

// Loading is in the arguments of every tool that loads a page.
type Loading struct {
	WaitUntil string `json:"waitUntil" enum:"commit domcontentloaded load networkidle"`
	// UserRequested is named by the error that calls for it.
	UserRequested bool `json:"userRequested" arg:"unlisted"`
	OnPage
}

// Saving is in the arguments of every tool that brings a file from the web.
type Saving struct {
	Path      string `json:"path" is:"path"`
	Overwrite bool   `json:"overwrite"`
}

// Destination says where the file goes. Name is for one without a path.
func (s Saving) Destination(name string) port.Destination {
	return port.Destination{Path: s.Path, Name: name, Replace: s.Overwrite}
}

// Needs fails if an action's own argument is missing.
func Needs(action, argument string, present bool) error {
	if present {
		return nil
	}
	return wire.Errorf(wire.InvalidArgument, "%s is required for the action %s.", argument, action)
}
