package form

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/dom/domtest"
)

func TestFormattingIsToldFromAnotherValue(t *testing.T) {
	for _, c := range []struct {
		held, given string
		same        bool
	}{
		{"(555) 123-4567", "5551234567", true},
		{"$1,250.00", "1250", true},
		{"12.50", "1250", false},
		{"5", "-5", false},
		{"7", "007", false},
		{"Ada", "Ada Lovelace", false},
		{"one two", "one\ntwo", false},
	} {
		if isFormOf(c.held, c.given) != c.same {
			t.Errorf("%q for %q", c.held, c.given)
		}
	}
}

// dateField has a section for each limit.
func dateField(t *testing.T, limits ...int) *dom.Node {
	var sections []string
	for _, limit := range limits {
		sections = append(sections, domtest.El(fmt.Sprint("span role=spinbutton aria-valuemin=0 aria-valuemax=", limit), 0))
	}
	return domtest.Page(t, sections...).Root
}

func TestADateGoesToItsSectionsByTheirLimits(t *testing.T) {
	for _, c := range []struct {
		limits     []int
		text, want string
	}{
		{[]int{12, 31, 9999}, "2031-03-04", "9999:2031 12:03 31:04"},
		{[]int{31, 12, 9999}, "2031-03-04", "9999:2031 12:03 31:04"},
		{[]int{31, 12, 9999}, "4.3.2031", "31:4 12:3 9999:2031"},
		{[]int{12, 59, 1}, "18:45", "12:06 59:45 1:PM"},
		{[]int{12, 59, 1}, "00:05", "12:12 59:05 1:AM"},
		{[]int{12, 59, 1}, "25:00", ""},
		{[]int{12, 31, 9999}, "March 2031", ""},
	} {
		var got []string
		for _, part := range divideDate(sectionsOf(dateField(t, c.limits...)), c.text) {
			got = append(got, part.Attr("aria-valuemax")+":"+part.text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s in %v: %v", c.text, c.limits, got)
		}
	}
}

func TestADayThatItsMonthLacksIsRefused(t *testing.T) {
	field := dateField(t, 12, 31, 9999)
	for text, exists := range map[string]bool{"2032-02-29": true, "2031-02-29": false, "2031-04-31": false, "2031-13-01": false} {
		if err := checkDate(action.Element{Node: field}, divideDate(sectionsOf(field), text)); (err == nil) != exists {
			t.Errorf("%s: %v", text, err)
		}
	}
}
