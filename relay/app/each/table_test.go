package each

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pi-browser/core/routine"
)

var twoInputs = []routine.Input{{Name: "first_name"}, {Name: "note"}}

func TestTablesAsTheyAreSaved(t *testing.T) {
	for text, want := range map[string]string{
		"first_name,note\nKim,a\n":                                "2:Kim:a",
		" NOTE ; Id ;First Name\r\n1,5;7; Kim \r\n;;\r\n\r\n;;Bo": "2:Kim:1,5 5:Bo:",
		"note\tid\tfirst-name\r\t\tKim\r":                         "2:Kim:",
		"sep=|\nfirst_name|note\nKim|a,b;c":                       "2:Kim:a,b;c",
		"first_name, note\nKim, \"a\r\nb\"\nBo,007,,":             "2:Kim:a\nb 3:Bo:007",
		"Refunds, May;\n\n\"first_name\";\"note\"\nKim;a":         "4:Kim:a",
		"Note,first_name,note\nx,Kim,a":                           "2:Kim:a",

		"":                                                     "it is empty",
		"first_name,note\n,\n":                                 "no rows below",
		"Kim,s3cret\nBo,b":                                     "no column is named first_name. Name the columns",
		"first_name,nte\nKim,a":                                `If it is "nte"`,
		"first_name,note,note\nKim,a,b":                        "columns 2 and 3",
		"Bo,b\nfirst_name,note\nKim,a":                         "row 1 stands above the header",
		"first_name,note\nKim,1\nTotal,1":                      "row 3 looks like a total",
		"first_name,note\n,$\nKim,1":                           "row 2 looks like the columns' units",
		"first_name,note\nTotal,1\nTotal Oil,$":                "2:Total:1 3:Total Oil:$",
		"first_name,note\nKim,1,5":                             "row 2 has more cells",
		"first_name,note\nKim,a\nTotal":                        "row 3 has only 1",
		"first_name,note\nKim,\"a\nBo,b":                       `row 2 has a "`,
		"\"first_name,note\nKim,a":                             `row 1 has a "`,
		"first_name,note\nFirst name,Note":                     "row 2 repeats the header",
		strings.Repeat("a,", maxColumns):                       "more than 1000 cells",
		"first_name,note" + strings.Repeat("\na,b", MaxRows+1): "more than 10000 rows",
	} {
		table, err := ReadTable(text, twoInputs, nil)
		var rows []string
		for _, row := range table.Rows {
			rows = append(rows, fmt.Sprintf("%d:%s:%s", row.Number, row.Values["first_name"], row.Values["note"]))
		}
		if got := strings.Join(rows, " "); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %.80q, %v; want %q", text, got, err, want)
		}
	}
}

func TestOneColumnAndAConstant(t *testing.T) {
	constants := routine.Values{"first_name": "Kim"}
	for text, want := range map[string]string{"note\na;b": "a;b", "note;\n1,5;": "1,5", "note\n1,5": "more cells", "note,first_name\na,b": "both by a column"} {
		table, err := ReadTable(text, twoInputs, constants)
		if err == nil && table.Rows[0].Values["note"] != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v; want %q", text, table.Rows, err, want)
		}
	}
}

func TestWrittenRowsComeBack(t *testing.T) {
	cell := rapid.Map(rapid.StringOf(rapid.RuneFrom([]rune("a0é ,;|\t\n\"'=#"))), strings.TrimSpace)
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		file := csv.NewWriter(&text)
		file.Comma, file.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		header := rapid.Permutation([]string{"First Name", "NOTE", "other"}).Draw(t, "header")
		records := slices.Repeat([][]string{{"Refunds", "", ""}}, rapid.IntRange(0, 2).Draw(t, "titles"))
		records = append(records, header)
		var want []Row
		for _, cells := range append(rapid.SliceOf(rapid.SliceOfN(cell, 3, 3)).Draw(t, "rows"), []string{"x", "y", "z"}) {
			records = append(records, cells)
			if strings.Join(cells, "") != "" {
				want = append(want, Row{len(records), routine.Values{"first_name": cells[slices.Index(header, "First Name")], "note": cells[slices.Index(header, "NOTE")]}})
			}
		}
		_ = file.WriteAll(records)
		table, err := ReadTable(text.String(), twoInputs, nil)
		if diff := cmp.Diff(want, table.Rows); err != nil || diff != "" {
			t.Fatalf("%q: %v\n%s", text.String(), err, diff)
		}
	})
}

func TestAnyTextGivesRowsOrAnError(t *testing.T) {
	piece := rapid.SampledFrom([]string{"first_name", "note", "first_name,note\n", "sep=;\n", ",", ";", "\t", `"`, "\n", "\r", " ", "a"})
	rapid.Check(t, func(t *rapid.T) {
		if table, err := ReadTable(strings.Join(rapid.SliceOf(piece).Draw(t, "text"), ""), twoInputs, nil); err == nil && len(table.Rows[0].Values) != 2 {
			t.Fatal(table)
		}
	})
}
