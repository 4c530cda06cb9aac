package aria

import (
	"maps"
	"slices"
)

// traits are what WAI-ARIA says of a role.
type traits uint16

const (
	fromContent traits = 1 << iota // its content names it
	// A control stands apart from the text around it, even when it is inline.
	control
	ranged
	checkable
	selectable
	expandable
	lockable // supports aria-readonly
	leveled

	field = control | lockable
)

// roles holds every concrete role. native selects the elements that can have it without a role attribute.
var roles = map[string]struct {
	traits traits
	native string
}{
	"alert":            {0, ""},
	"alertdialog":      {0, ""},
	"application":      {expandable, ""},
	"article":          {0, "article"},
	"banner":           {0, "header"},
	"blockquote":       {0, "blockquote"},
	"button":           {fromContent | control | expandable, "button,input"},
	"caption":          {0, "caption"},
	"cell":             {fromContent, "td"},
	"checkbox":         {fromContent | field | checkable | expandable, "input"},
	"code":             {0, "code"},
	"columnheader":     {fromContent | selectable | expandable | lockable, "th"},
	"combobox":         {field | expandable, "select,input"},
	"complementary":    {0, "aside"},
	"contentinfo":      {0, "footer"},
	"definition":       {0, "dd"},
	"deletion":         {0, "del,s"},
	"dialog":           {0, "dialog"},
	"directory":        {0, ""},
	"document":         {0, "html"},
	"emphasis":         {0, "em"},
	"feed":             {0, ""},
	"figure":           {0, "figure"},
	"form":             {0, "form"},
	"generic":          {0, ""},
	"grid":             {lockable, ""},
	"gridcell":         {fromContent | selectable | expandable | lockable, "td"},
	"group":            {0, "address,details,fieldset,hgroup,optgroup"},
	"heading":          {fromContent | leveled, "h1,h2,h3,h4,h5,h6"},
	"img":              {0, "img,svg,image"},
	"insertion":        {0, "ins"},
	"link":             {fromContent | expandable, "a,area"},
	"list":             {0, "menu,ol,ul"},
	"listbox":          {field | expandable, "select,datalist"},
	"listitem":         {leveled, "li"},
	"log":              {0, ""},
	"main":             {0, "main"},
	"mark":             {0, "mark"},
	"marquee":          {0, ""},
	"math":             {0, "math"},
	"menu":             {0, ""},
	"menubar":          {0, ""},
	"menuitem":         {fromContent | control | expandable, ""},
	"menuitemcheckbox": {fromContent | control | checkable | expandable | lockable, ""},
	"menuitemradio":    {fromContent | control | checkable | expandable | lockable, ""},
	"meter":            {ranged | control, "meter"},
	"navigation":       {0, "nav"},
	"none":             {0, ""},
	"note":             {0, ""},
	"option":           {fromContent | checkable | selectable, "option"},
	"paragraph":        {0, "p"},
	"presentation":     {0, ""},
	"progressbar":      {ranged | control, "progress"},
	"radio":            {fromContent | control | checkable, "input"},
	"radiogroup":       {lockable, ""},
	"region":           {0, "section"},
	"row":              {fromContent | selectable | expandable | leveled, "tr"},
	"rowgroup":         {0, "tbody,tfoot,thead"},
	"rowheader":        {fromContent | selectable | expandable | lockable, "th"},
	"scrollbar":        {ranged | control, ""},
	"search":           {0, "search"},
	"searchbox":        {field, "input"},
	"separator":        {0, "hr"},
	"slider":           {ranged | control | lockable, "input"},
	"spinbutton":       {ranged | field, "input"},
	"status":           {0, "output"},
	"strong":           {0, "strong"},
	"subscript":        {0, "sub"},
	"superscript":      {0, "sup"},
	"switch":           {fromContent | field | checkable | expandable, ""},
	"tab":              {fromContent | control | selectable | expandable, ""},
	"table":            {0, "table"},
	"tablist":          {0, ""},
	"tabpanel":         {0, ""},
	"term":             {0, "dfn,dt"},
	"textbox":          {field, "input,textarea"},
	"time":             {0, "time"},
	"timer":            {0, ""},
	"toolbar":          {0, ""},
	"tooltip":          {fromContent, ""},
	"tree":             {0, ""},
	"treegrid":         {lockable, ""},
	"treeitem":         {fromContent | checkable | selectable | expandable | leveled, ""},
}

func has(role string, wanted traits) bool { return roles[role].traits&wanted != 0 }

// IsRole reports whether role is a concrete ARIA role.
func IsRole(role string) bool {
	_, known := roles[role]
	return known
}

// Roles returns the concrete ARIA roles, sorted.
func Roles() []string { return slices.Sorted(maps.Keys(roles)) }

// CandidateCSS returns a selector list that matches every element that can have the role, and some that do not.
func CandidateCSS(role string) string {
	if !IsRole(role) {
		return ":not(*)"
	}
	css := "[role~=" + role + " i]"
	if role == "img" {
		css += ",[role~=image i]"
	}
	if native := roles[role].native; native != "" {
		css += "," + native
	}
	return css
}
