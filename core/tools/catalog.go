// Package tools declares every tool, with its arguments and its handler side by side. Importing it fills the catalog of package call.
//
// It has the tools for tabs and pages itself. Those that move files are in transfer, and those for developers in devtools.
package tools

import (
	"pi-browser/core/call"
	_ "pi-browser/core/tools/devtools" // declares its tools
	"pi-browser/core/wire"
)

// Tools that clients treat apart.
const (
	Status       = wire.ToolStatus
	ContextReset = wire.ToolContextReset
	Confirm      = wire.ToolConfirm
)

// Catalog lists the tools by name.
func Catalog() []call.Tool { return call.Catalog() }

// Check validates a call without running it, and returns the tool's full name and the browser that the arguments name.
func Check(name string, args wire.RawJSON) (tool, browser string, err error) {
	request, err := call.Parse(name, args)
	if err != nil {
		return "", "", err
	}
	return request.Tool.Name, request.Browser, nil
}
