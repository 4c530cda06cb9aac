package cdphost

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"
	"time"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
)

// A session of the command line may never be closed, so its login is also saved when its calls have paused for this long.
const savePause = 3 * time.Second

// restoreLogin fails for a damaged file, which saving would replace.
func (h *host) restoreLogin() error {
	if _, err := os.Stat(h.Login); h.Login == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	h.gate.Lock()
	defer h.gate.Unlock()
	if reply := h.call(h.Session, wire.RestoreLogin, wire.KeptLogin{Path: h.Login}); !reply.OK {
		return fmt.Errorf("its saved login is of no use. %s Mend or delete that file", reply.Error.Message)
	}
	return nil
}

// saveLogin saves ahead of a call, if one is given, and returns what its reply should warn of. The gate must be held.
func (h *host) saveLogin(before string) (warning string) {
	if h.Login == "" || h.life.Err() != nil {
		return ""
	}
	h.mu.Lock()
	if h.pause != nil {
		h.pause.Stop()
	}
	h.mu.Unlock()
	save := func() wire.Reply {
		return h.call(h.Session, wire.SaveLogin, wire.KeptLogin{Path: h.Login, Closing: before != ""})
	}
	reply := save()
	if !reply.OK && reply.Error.Code == wire.HandedOff {
		if before != wire.SessionEnd {
			return ""
		}
		h.call(h.Session, wire.Resume, struct{}{}) // the user may just have signed in, and the browser is about to go
		reply = save()
	}
	var saved tools.Moved
	if !reply.OK {
		return "Warning: the login was not saved. " + reply.Error.Message
	} else if wire.ParseJSON(reply.Data, &saved) == nil && len(saved.Warnings) > 0 {
		return "Warning: the login was saved only in part. " + strings.Join(saved.Warnings[:min(len(saved.Warnings), 3)], " ")
	}
	return ""
}

// saveAtPause takes in that a call has been answered.
func (h *host) saveAtPause(method string) {
	if h.Login == "" || !isTool(method) || method == tools.Status {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.pause != nil {
		h.pause.Stop()
	}
	h.pause = time.AfterFunc(savePause, func() {
		h.gate.Lock()
		defer h.gate.Unlock()
		h.mu.Lock()
		busy := len(h.open) > 0
		h.mu.Unlock()
		if !busy {
			logWarning(h.saveLogin(""))
		}
	})
}

func logWarning(warning string) {
	if warning != "" {
		log.Print(warning)
	}
}
