package each

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pi-browser/core/policy/vault"
	"pi-browser/core/routine"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// hider returns what masks a row's secret inputs, also in a reply that no core has made.
func (j *Job) hider(row Row) func(string) string {
	var known vault.Known
	for name, value := range j.Values(row) {
		if j.isSecret(name) {
			known.Add([]vault.Secret{{Value: value}})
		}
	}
	return known.Hide
}

// shown returns a row's inputs that are no secrets.
func (j *Job) shown(row Row) routine.Values {
	values := routine.Values{}
	for name, value := range row.Values {
		if !j.isSecret(name) {
			values[name] = mask.Prose(value)
		}
	}
	return values
}

// withoutSecrets drops a read's data, which is exact, unless there is nothing to mask.
func withoutSecrets(read routine.Read, hide func(string) string) routine.Read {
	read.Text = hide(read.Text)
	if data := string(read.Data); strings.Contains(read.Text, mask.Masked) || mask.Data(hide(data)) != data {
		read.Data = nil
	}
	return read
}

// Headline says in a line which row it is, and what came of it.
func (t *Task) Headline() string {
	var inputs []string
	for _, name := range slices.Sorted(maps.Keys(t.Inputs)) {
		inputs = append(inputs, name+" "+quote.String(t.Inputs[name], 30))
	}
	line := fmt.Sprint("Row ", t.Number)
	if inputs != nil {
		line += " (" + quote.Cut(strings.Join(inputs, ", "), 100) + ")"
	}
	line += ": " + string(t.Status)
	if t.Earlier && t.Status != Pending {
		line += " since " + t.At.Local().Format("2006-01-02 15:04")
	}
	cause, _, _ := strings.Cut(t.cause(), "\n")
	return strings.TrimSpace(line + ". " + cause)
}

func (o Outcome) cause() string {
	if o.Code == "" {
		return o.Message
	}
	return string(o.Code) + ": " + o.Message
}

// String is the headline, the rest of any error, and what the row has found and saved.
func (t *Task) String() string {
	lines := append([]string{t.Headline()}, strings.Split(t.Message, "\n")[1:]...)
	for _, read := range t.Reads {
		lines = append(lines, fmt.Sprintf("%d. %s", read.Step, read.Text))
	}
	for _, path := range t.Files {
		lines = append(lines, "Saved "+quote.Printable(path))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  ")
}

// WriteResults writes a line for each row, with the table's own separator, and returns the file's path.
func (j *Job) WriteResults() (string, error) {
	var inputs []string
	for _, input := range j.Table.Columns {
		if input.Kind != routine.SecretInput {
			inputs = append(inputs, input.Name)
		}
	}
	steps, header := j.stepsThatRead(), slices.Concat([]string{"row"}, inputs, []string{"status", "time", "message", "files"})
	for i, name := range inputs {
		if slices.Contains(header[1+len(inputs):], name) || name == "row" { // two columns must not share a heading
			header[1+i] = "input " + name
		}
	}
	for _, step := range steps {
		header = append(header, fmt.Sprint("step ", step))
	}
	text := bytes.NewBufferString("\uFEFF") // without it, Excel does not take the file for UTF-8
	file := csv.NewWriter(text)
	file.Comma = j.Table.Separator
	_ = file.Write(header) // a buffer takes everything
	for _, t := range j.Tasks {
		_ = file.Write(t.cells(inputs, steps))
	}
	file.Flush()
	path := filepath.Join(j.Folder, resultsFile)
	return path, home.WriteFile(path, text.Bytes())
}

func (j *Job) stepsThatRead() []int {
	steps := map[int]bool{}
	for _, t := range j.Tasks {
		for _, read := range t.Reads {
			steps[read.Step] = true
		}
	}
	return slices.Sorted(maps.Keys(steps))
}

func (t *Task) cells(inputs []string, steps []int) []string {
	cells, at := []string{strconv.Itoa(t.Number)}, ""
	for _, name := range inputs {
		cells = append(cells, t.Inputs[name])
	}
	if t.Status != Pending {
		at = t.At.Local().Format(time.DateTime)
	}
	cells = append(cells, string(t.Status), at, t.cause(), strings.Join(t.Files, "\n"))
	found := map[int]string{}
	for _, read := range t.Reads {
		found[read.Step] = plain(read)
	}
	for _, step := range steps {
		cells = append(cells, found[step])
	}
	for i, cell := range cells {
		cells[i] = formulaStart.ReplaceAllString(cell, "'$0")
	}
	return cells
}

// plain returns a read without the quotes or tags that set a page's text apart in a reply.
func plain(read routine.Read) string {
	var data struct {
		Value *string `json:"value"`
	}
	if wire.ParseJSON(read.Data, &data) == nil && data.Value != nil {
		return *data.Value
	}
	var text string
	_ = wire.ParseJSON([]byte(read.Text), &text) // what is no quoted text stays as it is
	return cmp.Or(text, read.Text)
}

// formulaStart matches a cell that a spreadsheet would take for a formula. A ' before it keeps it text.
var formulaStart = regexp.MustCompile(`^\s*[-+=@－＋＝＠]`)

// Summary counts the rows by their status, in a sentence.
func (j *Job) Summary() string {
	var counts []string
	for _, status := range []Status{Done, Failed, Unknown, Pending} {
		if count := len(j.With(status)); count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", status))
		}
	}
	return wording.Count(len(j.Tasks), "row") + ": " + strings.Join(counts, ", ") + "."
}
