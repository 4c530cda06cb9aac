package login

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// A larger database is a site's cache, which would make every save slow.
const maxDatabase = 8 << 20

var indexedDB = probe.NewModule("indexeddb")

// Database is one of an origin's IndexedDB databases.
type Database struct {
	Name string
	JSON wire.RawJSON // as Playwright writes it, on one line; not decoded, for the same reason as an Item
}

// DatabaseNames lists the databases of the tab's page. It fails unless that page is of the origin.
func DatabaseNames(ctx context.Context, p *page.Page, origin string) (names []string, err error) {
	script, err := p.Probe(ctx)
	if err != nil {
		return nil, err
	}
	err = indexedDB.Call(ctx, script, &names, "names", origin)
	return names, err
}

// ReadDatabase returns one of them. If it lacks records that no file can hold, leftOut says how many and why.
func ReadDatabase(ctx context.Context, p *page.Page, origin, name string) (db Database, leftOut string, err error) {
	script, err := p.Probe(ctx)
	if err != nil {
		return db, "", err
	}
	var read struct {
		JSON        string   `json:"json"`
		Unsupported []string `json:"unsupported"`
	}
	if err := indexedDB.Call(ctx, script, &read, "read", origin, name, maxDatabase); err != nil {
		return db, "", err
	}
	if read.JSON == "" {
		return db, "", fmt.Errorf("it holds over %d MiB, which is the limit", maxDatabase>>20)
	}
	if count := len(read.Unsupported); count > 0 {
		kinds := slices.Compact(slices.Sorted(slices.Values(read.Unsupported)))
		leftOut = fmt.Sprintf("%s with what no file can hold (%s)", wording.Count(count, "record"), strings.Join(kinds, ", "))
	}
	return Database{name, wire.RawJSON(read.JSON)}, leftOut, nil
}

// Write makes the database, or adds all its records to the one that is there, or else changes nothing. The tab's page must be of the origin.
func (db Database) Write(ctx context.Context, p *page.Page, origin string) error {
	script, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	return indexedDB.Call(ctx, script, nil, "write", origin, string(db.JSON))
}

// Fit takes out the largest databases until the file is within its limit, and reports each.
func (s *State) Fit(dropped func(origin string, db Database)) {
	for excess := len(s.encode()) - MaxFile; excess > 0; {
		var owner *Origin
		largest := 0
		for i := range s.Origins {
			for at, db := range s.Origins[i].Databases {
				if owner == nil || len(db.JSON) > len(owner.Databases[largest].JSON) {
					owner, largest = &s.Origins[i], at
				}
			}
		}
		if owner == nil {
			return
		}
		dropped(owner.Origin, owner.Databases[largest])
		excess -= len(owner.Databases[largest].JSON)
		owner.Databases = slices.Delete(slices.Clone(owner.Databases), largest, largest+1) // a cache may share the list
	}
}

const maxDatabases, maxStores, maxRecords = 1000, 10_000, 1_000_000

// databases reads and checks those of an origin's entry in a file. The page decodes their keys and values.
func (o object) databases() (all []Database) {
	o.each("indexedDB", maxDatabases, func(place string, raw wire.RawJSON) {
		db := o.object(place, raw)
		db.require("name", "version", "stores")
		if member[int](db, "version", "a whole number") < 1 {
			o.failf("%s.version must be 1 or more", place)
		}
		db.each("stores", maxStores, func(place string, raw wire.RawJSON) {
			store := o.object(place, raw)
			store.checkKeyed("autoIncrement")
			store.each("indexes", maxStores, func(place string, raw wire.RawJSON) { o.object(place, raw).checkKeyed("unique", "multiEntry") })
			store.each("records", maxRecords, func(place string, raw wire.RawJSON) {
				if raw.Kind() != '{' {
					o.failf("%s must be an object", place)
				}
			})
		})
		_ = raw.Compact() // the whole file has been parsed
		all = append(all, Database{db.text("name"), raw})
	})
	return all
}

// checkKeyed checks the members that a store and an index have alike, and their flags.
func (o object) checkKeyed(flags ...string) {
	o.require("name")
	o.text("name")
	o.text("keyPath")
	member[[]string](o, "keyPathArray", "a list of strings")
	for _, flag := range flags {
		o.flag(flag)
	}
}
