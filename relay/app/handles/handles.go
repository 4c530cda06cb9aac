// Package handles gives tabs the short names t1, t2… that a session uses on the command line.
// A handle never changes its meaning, and is not given again before the session ends.
package handles

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/gofrs/flock"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

const (
	file        = "handles.json"
	version     = 1
	forgetAfter = 30 * 24 * time.Hour
	// For this long after the file was rebuilt, a session may still be using the handles that were in it.
	doubtFor = 24 * time.Hour
)

// Tab is what a handle stands for. Tab ids come round again after a browser restart; target ids do not.
type Tab struct {
	BrowserID string `json:"browserId"`
	TabID     int    `json:"tabId"`
	TargetID  string `json:"targetId"`
}

// Of returns what a handle of the tab would stand for.
func Of(tab wire.Tab) Tab { return Tab{tab.BrowserID, tab.TabID, tab.TargetID} }

// Table has one session's handles.
type Table struct {
	Last int            `json:"last"`
	Tabs map[string]Tab `json:"tabs"`
	Used time.Time      `json:"used"`
}

type record struct {
	Version  int              `json:"version"`
	Sessions map[string]Table `json:"sessions"`
	Rebuilt  time.Time        `json:"rebuilt,omitzero"`
}

// Give returns the session's table once each of the tabs has a handle in it. It drops the handles of tabs that are gone.
func Give(ctx context.Context, h home.Home, session string, tabs []wire.Tab, gone func(Tab) bool) (table Table, err error) {
	err = change(ctx, h, func(r record) {
		sessions := r.Sessions
		table = Table{Last: sessions[session].Last, Tabs: map[string]Tab{}, Used: time.Now()}
		maps.Copy(table.Tabs, sessions[session].Tabs)
		maps.DeleteFunc(table.Tabs, func(_ string, tab Tab) bool { return gone(tab) })
		named := table.ByTab()
		for _, tab := range tabs {
			if named[Of(tab)] == "" {
				table.Last++
				table.Tabs[fmt.Sprint("t", table.Last)] = Of(tab)
			}
		}
		if table.Last > 0 {
			sessions[session] = table
		}
	})
	return table, err
}

// ByTab returns the handle of each tab.
func (t Table) ByTab() map[Tab]string {
	named := make(map[Tab]string, len(t.Tabs))
	for handle, tab := range t.Tabs {
		named[tab] = handle
	}
	return named
}

// Lost reports whether the session's handles may have gone with a damaged file. New ones could then mean other tabs.
func Lost(ctx context.Context, h home.Home, session string) (lost bool, err error) {
	err = change(ctx, h, func(r record) { lost = time.Since(r.Rebuilt) < doubtFor && r.Sessions[session].Last == 0 })
	return lost, err
}

// Forget drops the handles of a session that has ended.
func Forget(ctx context.Context, h home.Home, session string) error {
	return change(ctx, h, func(r record) { delete(r.Sessions, session) })
}

func change(ctx context.Context, h home.Home, edit func(record)) error {
	lock := flock.New(h.Path("handles.lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	stored, reset, err := home.LoadOrReset[record](h, file, version)
	if err != nil {
		return err
	}
	r := record{version, map[string]Table{}, stored.Rebuilt}
	if reset {
		r.Rebuilt = time.Now()
	}
	maps.Copy(r.Sessions, stored.Sessions)
	maps.DeleteFunc(r.Sessions, func(_ string, t Table) bool { return time.Since(t.Used) > forgetAfter })
	if edit(r); stored.Version == 0 && !reset && len(r.Sessions) == 0 {
		return nil
	}
	return home.WriteFile(h.Path(file), wire.JSON(r))
}
