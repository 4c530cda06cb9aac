package policy

import (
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
	type versioned struct {
		File
		Version float64 `json:"version"`
	}
	file, err := decode[versioned](data)
	if err != nil {
		return File{}, err
	}
	err = file.check("")
	return file.File, err
}

// ParseManaged reads what the browser's managed storage holds.
func ParseManaged(data []byte) (m Managed, err error) {
	if m, err = decode[Managed](data); err != nil {
		return Managed{}, err
	}
	err = cmp.Or(
		m.AllowedDomains.normalize("allowedDomains"), m.BlockedDomains.normalize("blockedDomains"), m.ConfirmDomains.normalize("confirmDomains"),
		Among("ask", m.Ask, Askable), Among("firstVisit", m.FirstVisit, OnSites), Among("disabledAgents", m.DisabledAgents, wire.Agents),
		m.ActionPolicy.check("actionPolicy."))
	return m, err
}

func decode[T any](data []byte) (T, error) {
	value, err := schema.DecodeFile[T](data, fileVersion)
	if errors.Is(err, schema.ErrEmptyFile) {
		return value, wire.Errorf(wire.InvalidArgument, "it is empty. One with no rules is {}.")
	}
	return value, err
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
