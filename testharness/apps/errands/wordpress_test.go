//go:build apps

package errands

import (
	"net/http"
	"strings"
	"testing"

	"pi-browser/testharness/apps"
)

func inWordPress(w *apps.WordPress) []errand {
	admin := w.URL + "/wp-admin/"
	ask := func(path string, fields ...string) func(testing.TB) any {
		return func(t testing.TB) any {
			var answer any
			w.API(t, http.MethodGet, path, nil, &answer)
			return pluck(answer, fields...)
		}
	}
	rowOf := func(title string) control { return link("“" + title + "” (Edit)") }
	return []errand{
		{
			name: "write and publish a post", url: admin + "post-new.php",
			steps: []step{
				fill(textbox("Add title"), "Open on Sundays"), press("Enter"), typeText("From June."), press("Enter"), typeText("Bring a cup."),
				click(button("Publish")), then, click(button("Publish").after("Editor publish")), then, read("is now live"),
			},
			state: ask("/posts?context=edit&search=Sundays", "status", "title.raw", "content.raw"),
			want:  "[[publish Open on Sundays " + strings.TrimSpace(apps.Paragraphs("From June.", "Bring a cup.")) + "]]",
		},
		{
			name: "edit two posts at once", url: admin + "edit.php",
			steps: []step{
				tick(checkbox("Select Closed on Mondays")), tick(checkbox("Select Sugar-free lemonade")),
				pick(combobox("Select bulk action"), "Edit"), click(button("Apply")), then,
				pick(combobox("Status"), "Pending Review"), pick(combobox("Comments"), "Do not allow"), click(button("Update")), nextPage, read("2 posts updated"),
			},
			state: ask("/posts?context=edit&status=pending", "title.raw", "comment_status"),
			want:  "[[Sugar-free lemonade closed] [Closed on Mondays closed]]",
		},
		{
			name: "rename a post in its row", url: admin + "edit.php",
			steps: []step{
				clickOnHover(rowOf("Prices for next year"), button("Quick edit “Prices for next year” inline")), then,
				fill(textbox("Title"), "Prices for the summer"), click(button("Update")), then, read("Select Prices for the summer"),
			},
			state: ask("/posts?context=edit&slug=prices-for-next-year", "title.raw"),
			want:  "[[Prices for the summer]]",
		},
		{
			name: "trash a post", url: admin + "edit.php",
			steps: []step{clickOnHover(rowOf("Hello world!"), link("Move “Hello world!” to the Trash")), nextPage, read("1 post moved to the Trash")},
			state: ask("/posts?context=edit&status=trash", "title.raw"),
			want:  "[[Hello world!]]",
		},
		{
			name: "approve and answer a comment", url: admin + "edit-comments.php",
			steps: []step{
				clickOnHover(link("sam@example.test"), button("Reply to this comment")), then,
				fill(textbox("Comment"), "We will, in June."), click(button("Approve and Reply")), then, read("We will, in June."),
			},
			state: ask("/comments?context=edit&orderby=id&per_page=2", "author_name", "content.raw"),
			want:  "[[Tessa Testwell We will, in June.] [Sam Pleton Please open a stand in Placeholder Lane.]]",
		},
		{
			name: "change the settings", url: admin + "options-general.php",
			steps: []step{
				fill(textbox("Tagline"), "Fresh every day"), pick(combobox("Timezone"), "Oslo"), pick(combobox("Week Starts On"), "Sunday"),
				click(button("Save Changes")), nextPage, read("Settings saved"),
			},
			state: ask("/settings", "description", "timezone", "start_of_week"),
			want:  "[Fresh every day Europe/Oslo 0]",
		},
	}
}
