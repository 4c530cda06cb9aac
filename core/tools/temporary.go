package tools

import (
	"pi-browser/core/call"
	"pi-browser/core/tools/transfer"
)

type (
	Tool   = call.Tool
	Tier   = call.Tier
	Tidied = call.Tidied
	Moved  = transfer.Moved
)

const (
	Entry, Everyday, Extra   = call.Entry, call.Everyday, call.Extra
	NotPaused, NothingToTidy = call.NotPaused, call.NothingToTidy
)
