package panel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"pi-browser/core/call"
	"pi-browser/core/port"
	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// The limits of the list. The browser gives the extension 10 MB for all that it stores.
const (
	maxRoutines  = 100
	maxMegabytes = 4
	maxName      = 80
)

// storedRoutine is an entry of port.StoredRoutines.
type storedRoutine struct {
	Name    string       `json:"name"`
	Routine wire.RawJSON `json:"routine"` // as in its file, so a newer release's is kept whole
}

// SavedRoutine is an entry of the side panel's list.
type SavedRoutine struct {
	Name   string          `json:"name"`
	Steps  int             `json:"steps"`
	Inputs []routine.Input `json:"inputs"`
	Fault  string          `json:"fault,omitempty"` // why it cannot be run
}

type oneRoutine struct {
	Name string `json:"name" arg:"required"`
}

// storing is held while the list is read, changed and written.
var storing sync.Mutex

func init() {
	declare("routines.list", listRoutines)
	declare("routines.import", importRoutine)
	declare("routines.file", routineFile)
	declare("routines.delete", func(ctx context.Context, c *call.Call, args oneRoutine) error {
		return changeRoutines(ctx, c, func(all []storedRoutine) ([]storedRoutine, error) {
			return slices.DeleteFunc(all, func(s storedRoutine) bool { return s.Name == args.Name }), nil
		})
	})
}

func loadRoutines(ctx context.Context, c *call.Call) (all []storedRoutine, err error) {
	err = port.StoredRoutines.Load(ctx, c.Browser.Port, &all)
	if errors.Is(err, port.ErrDamaged) {
		return nil, nil
	}
	return all, err
}

func changeRoutines(ctx context.Context, c *call.Call, change func([]storedRoutine) ([]storedRoutine, error)) error {
	storing.Lock()
	defer storing.Unlock()
	all, err := loadRoutines(ctx, c)
	if err != nil {
		return err
	}
	if all, err = change(all); err != nil {
		return err
	}
	return c.Browser.Port.Do(ctx, port.OpStore, port.StoredRoutines.Params(all))
}

func listRoutines(ctx context.Context, c *call.Call, _ struct{}) error {
	all, err := loadRoutines(ctx, c)
	list := make([]SavedRoutine, len(all))
	for i, s := range all {
		list[i].Name = s.Name
		if r, err := routine.Parse(s.Routine); err != nil {
			list[i].Fault = wire.AsError(err).Message
		} else {
			list[i].Steps, list[i].Inputs = len(r.Steps), r.Inputs
		}
	}
	c.SetValue(list)
	return err
}

func routineFile(ctx context.Context, c *call.Call, args oneRoutine) error {
	all, err := loadRoutines(ctx, c)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all, func(s storedRoutine) bool { return s.Name == args.Name })
	if i < 0 {
		return wire.Errorf(wire.NotFound, "There is no routine %s any more.", quote.String(args.Name, maxName))
	}
	file := all[i].Routine
	_ = file.Indent() // it has just been decoded
	c.SetValue(string(file) + "\n")
	return nil
}

// importRoutine takes the name of an attached file.
func importRoutine(ctx context.Context, c *call.Call, args oneRoutine) error {
	content, err := c.Files().Read(ctx, args.Name, routine.MaxFile)
	if err != nil {
		return err
	}
	r, err := routine.Parse(content)
	if err != nil {
		return err
	}
	name := []rune(strings.TrimSuffix(args.Name, ".json"))
	return addRoutine(ctx, c, string(name[:min(len(name), maxName)]), r)
}

func routineName(given string) (string, error) {
	name := strings.Join(strings.Fields(given), " ")
	if name == "" || utf8.RuneCountInString(name) > maxName {
		return "", wire.Errorf(wire.InvalidArgument, "A routine needs a name of up to %d characters.", maxName)
	}
	return name, nil
}

// addRoutine never replaces one: a name that is taken gets a number.
func addRoutine(ctx context.Context, c *call.Call, given string, r *routine.Routine) error {
	name, err := routineName(given)
	if err != nil {
		return err
	}
	return changeRoutines(ctx, c, func(all []storedRoutine) ([]storedRoutine, error) {
		free := name
		for n := 2; slices.ContainsFunc(all, func(s storedRoutine) bool { return s.Name == free }); n++ {
			free = fmt.Sprintf("%s (%d)", name, n)
		}
		all = append(all, storedRoutine{free, wire.JSON(r)})
		if len(all) > maxRoutines || len(wire.JSON(all)) > maxMegabytes<<20 {
			return nil, wire.Errorf(wire.TooLarge, "The list holds up to %d routines, and %d MB. Download and delete some first.", maxRoutines, maxMegabytes)
		}
		return all, nil
	})
}
