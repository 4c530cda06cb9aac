package tools

import (
	"slices"
	"strings"

	"pi-browser/core/policy"
	"pi-browser/core/wire"
)

// Category is the kind of thing a tool does, which is what a policy speaks of.
type Category = policy.Category

// The categories of tools.
const (
	Observing   = policy.Read
	Arranging   = policy.Tabs
	Navigating  = policy.Navigation
	Operating   = policy.Input
	Scripting   = policy.Eval
	Uploading   = policy.Upload
	Downloading = policy.Download
	Clipping    = policy.Clipboard
	Signing     = policy.State
	Recalling   = policy.History
)

// readingActions only look, whatever else their tools can do.
var readingActions = strings.Fields(`count innerText textContent allTextContents inputValue getAttribute isVisible isEnabled isChecked
	waitFor elementInfo elementScreenshot get_visible_dom`)

// likeTools holds the raw commands that do what a tool of another category does.
var likeTools = map[string]Category{
	"Page.navigate": Navigating, "Page.navigateToHistoryEntry": Navigating, "Page.reload": Navigating,
	"DOM.setFileInputFiles": Uploading, "Input.dispatchDragEvent": Uploading, "Network.loadNetworkResource": policy.DownloadURL,
}

// CategoriesOf returns the kinds of thing that a call of the tool with these arguments does, its main one first.
func (t Tool) CategoriesOf(args wire.RawJSON) []Category {
	var call aim
	_ = wire.ParseJSON(args, &call) // arguments that cannot be read are refused whatever their category
	switch variant := strings.TrimPrefix(t.Name, prefix) + " " + call.Action; {
	case variant == "download start":
		return []Category{policy.DownloadURL, Downloading}
	case call.Action == "downloadMedia":
		return []Category{Downloading}
	case slices.Contains(readingActions, call.Action), t.Name == prefix+"download", variant == "dialog get", variant == "webmcp list":
		return []Category{Observing}
	case call.URLs != nil:
		return []Category{Observing, Navigating}
	case likeTools[call.Method] != "" && t.Category == Scripting:
		return []Category{Scripting, likeTools[call.Method]}
	case strings.HasPrefix(call.Method, "Input.") && t.Category == Scripting:
		return []Category{Scripting, Operating}
	}
	return []Category{t.Category}
}
