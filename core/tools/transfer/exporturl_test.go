package transfer

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const docs = "https://docs.google.com"

func TestExportURLs(t *testing.T) {
	for _, c := range []struct{ page, format, extension, want string }{
		{"/document/d/A-b_1/edit?tab=t.0#heading=h.1", "md", "", "/document/d/A-b_1/export?format=md"},
		{"/document/u/2/d/A", "", "docx", "/document/u/2/d/A/export?format=docx"},
		{"/u/1/document/d/A/preview?resourcekey=0-k", "", "bak", "/u/1/document/d/A/export?format=pdf&resourcekey=0-k"},
		{"/a/example.com/spreadsheets/d/A/edit?gid=1#gid=22&range=A1", "csv", "csv", "/a/example.com/spreadsheets/d/A/export?format=csv&gid=22"},
		{"/spreadsheets/d/A/edit?gid=0&authuser=3", "", "", "/spreadsheets/d/A/export?authuser=3&format=xlsx&gid=0"},
		{"/presentation/u/0/d/A/edit#slide=id.p", "", "", "/presentation/u/0/d/A/export/pptx"},
		{"/presentation/d/A/edit", "pdf", "", "/presentation/d/A/export/pdf"},
	} {
		if got, err := exportURL(docs+c.page, c.format, c.extension); got != docs+c.want {
			t.Errorf("%+v gave %s (%v)", c, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ page, format, extension, want string }{
		{docs + ".example.test/document/d/A/edit", "", "", "no Google Doc"},
		{docs + "/document/u/0/", "", "", "no Google Doc"},
		{docs + "/forms/d/A/edit", "", "", "no Google Doc"},
		{docs + "/document/d/e/2PACX/pub", "", "", "published"},
		{docs + "/document/d/A/edit", "csv", "", "pdf, md, docx"},
		{docs + "/document/d/A/edit", "md", "pdf", "path ends"},
	} {
		if got, err := exportURL(c.page, c.format, c.extension); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %s (%v)", c, got, err)
		}
	}
}

func TestAnAddressCannotSteerTheExport(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"/", "..", "?", "#", "&", "gid=", "format=", "%26", "%2F", "%", "x", "@", " "}))
	rapid.Check(t, func(t *rapid.T) {
		got, err := exportURL(docs+"/spreadsheets/d/A/"+strings.Join(pieces.Draw(t, "rest"), ""), "csv", "")
		export, _ := url.Parse(got)
		if err == nil && (!strings.HasPrefix(got, docs+"/spreadsheets/d/A/export?") || strings.Join(export.Query()["format"], " ") != "csv") {
			t.Fatal(got)
		}
	})
}
