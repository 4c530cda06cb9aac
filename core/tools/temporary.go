package tools

import (
	"pi-browser/core/call"
	"pi-browser/core/tools/transfer"
)

type (
	Tool  = call.Tool
	Tier  = call.Tier
	Moved = transfer.Moved
)

const (
	Entry, Everyday, Extra = call.Entry, call.Everyday, call.Extra
)
