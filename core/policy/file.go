package policy

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// File is an action policy. A list that it leaves out is nil, which differs from an empty one.
type File struct {
	Deny    []Category `json:"deny,omitzero"`
	Confirm []Category `json:"confirm,omitzero"`
	Sites   Sites      `json:"sites,omitzero"`
}

// Sites is the part of a File about sites.
type Sites struct {
	Allow          Domains    `json:"allow,omitzero"`
	Deny           Domains    `json:"deny,omitzero"`
	Confirm        Domains    `json:"confirm,omitzero"`
	SensitiveSites *bool      `json:"sensitiveSites,omitzero"`
	FirstVisit     []Category `json:"firstVisit,omitzero"`
	Ask            []Category `json:"ask,omitzero"`
}

// Managed is an organisation's policy.
type Managed struct {
	AllowedDomains Domains    `json:"allowedDomains,omitzero"`
	BlockedDomains Domains    `json:"blockedDomains,omitzero"`
	ConfirmDomains Domains    `json:"confirmDomains,omitzero"`
	SensitiveSites *bool      `json:"sensitiveSites,omitzero"`
	Ask            []Category `json:"ask,omitzero"`
	FirstVisit     []Category `json:"firstVisit,omitzero"`
	ActionPolicy   File       `json:"actionPolicy,omitzero"`
	DisabledAgents []string   `json:"disabledAgents,omitzero"`
}

func (m Managed) present() bool { return !reflect.ValueOf(m).IsZero() }

// ParseFile reads a policy file's bytes. Whatever it does not know is an error.
func ParseFile(data []byte) (File, error) {
	if len(data) > wire.MaxPolicy {
		return File{}, wire.ErrPolicyTooLarge
	}
	file, err := parseFile(data)
	if err != nil {
		return File{}, wire.Errorf(wire.InvalidArgument, "The action policy cannot be used, so nothing was done: %v", err)
	}
	return file, nil
}

// fileVersion is that of a file which names none.
const fileVersion = 1

func parseFile(data []byte) (File, error) {
	text, ok := wire.Text(data)
	if !ok {
		return File{}, wire.Errorf(wire.InvalidArgument, "it is not UTF-8. Save it as UTF-8, or as UTF-16 with a byte order mark.")
	}
	type versioned struct {
		Version float64 `json:"version"`
	}
	var file struct {
		File
		versioned
	}
	// Before the keys are checked, since a newer version has others.
	if wire.ParseJSON(text, &file.versioned) == nil && file.Version > fileVersion {
		return File{}, wire.Errorf(wire.InvalidArgument, "it is of version %g, which needs a newer pi-browser.", file.Version)
	}
	if err := decode(text, &file); err != nil {
		return File{}, err
	}
	err := file.check("")
	return file.File, err
}

// ParseManaged reads what the browser's managed storage holds.
func ParseManaged(data []byte) (m Managed, err error) {
	if err := decode(data, &m); err != nil {
		return Managed{}, err
	}
	err = cmp.Or(
		m.AllowedDomains.normalize("allowedDomains"), m.BlockedDomains.normalize("blockedDomains"), m.ConfirmDomains.normalize("confirmDomains"),
		Among("ask", m.Ask, Askable), Among("firstVisit", m.FirstVisit, OnSites), Among("disabledAgents", m.DisabledAgents, wire.Agents),
		m.ActionPolicy.check("actionPolicy."))
	return m, err
}

// The schema's errors speak of a tool's arguments.
var asKeys = strings.NewReplacer("The arguments are", "it is", "The arguments nest", "it nests",
	"The arguments", "it", "is not an argument", "is not a known key")

func decode[T any](data []byte, into *T) (err error) {
	if text := string(bytes.TrimSpace(data)); text == "" || text == "null" {
		return wire.Errorf(wire.InvalidArgument, "it is empty. One with no rules is {}.")
	}
	*into, err = schema.Decode[T](data)
	if err != nil {
		return errors.New(asKeys.Replace(err.Error()))
	}
	return nil
}

// check also puts the sites in their canonical form.
func (f *File) check(path string) error {
	s := &f.Sites
	return cmp.Or(Among(path+"deny", f.Deny, categories), Among(path+"confirm", f.Confirm, categories),
		s.Allow.normalize(path+"sites.allow"), s.Deny.normalize(path+"sites.deny"), s.Confirm.normalize(path+"sites.confirm"),
		Among(path+"sites.firstVisit", s.FirstVisit, OnSites), Among(path+"sites.ask", s.Ask, Askable))
}

func (d *Domains) normalize(name string) (err error) {
	if *d != nil {
		*d, err = ParseDomains(name, *d)
	}
	return err
}

// Among fails unless each entry of the list with that name is a known one.
func Among[T ~string](name string, list, known []T) error {
	i := slices.IndexFunc(list, func(entry T) bool { return !slices.Contains(known, entry) })
	if i < 0 {
		return nil
	}
	names := make([]string, len(known))
	for i, entry := range known {
		names[i] = string(entry)
	}
	return wire.Errorf(wire.InvalidArgument, "%s has %.60q, which is not one of %s.", name, list[i], strings.Join(names, ", "))
}
