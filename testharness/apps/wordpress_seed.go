//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"testing"
)

func (w *WordPress) seed(t testing.TB) {
	t.Helper()
	w.create(t, "/users/me", object{"name": "Tessa Testwell"})
	w.create(t, "/users", object{
		"username": Colleague, "name": "Milo Mockford", "email": Colleague + "@example.test", "password": Password, "roles": []string{"editor"},
	})
	news := w.create(t, "/categories", object{"name": "News", "description": "What happened at the stands"})
	recipes := w.create(t, "/categories", object{"name": "Recipes"})
	winter := w.create(t, "/categories", object{"name": "Winter drinks", "parent": recipes})
	summer := w.create(t, "/tags", object{"name": "summer"})

	for i, title := range []string{
		"A new stand in Sample Square", "Pink lemonade", "Hot lemon with ginger", "Closed on Mondays", "Lemonade with mint",
		"Why we squeeze every lemon by hand, even on the days when the queue reaches the far gate of Example Park",
		"Prices for next year", "Sugar-free lemonade",
	} {
		w.create(t, "/posts", object{
			"title": title, "content": Paragraphs(title+" is this week's story.", "Tell us what you think at any stand."),
			"status":     []string{"publish", "publish", "publish", "draft"}[i%4],
			"categories": []int{[]int{news, recipes, winter}[i%3]}, "date": fmt.Sprintf("2024-%02d-12T10:00:00", i+1),
		})
	}
	w.RichPost = w.create(t, "/posts", object{
		"title": "The summer in numbers", "content": readTestdata(t, "wordpress/post.html"), "status": "publish",
		"categories": []int{news}, "tags": []int{summer},
	})
	w.seedComments(t)
}

func (w *WordPress) seedComments(t testing.TB) {
	t.Helper()
	question := w.create(t, "/comments", object{
		"post": w.RichPost, "author_name": "Fay Kename", "author_email": "fay@example.test", "status": "approved",
		"content": "Was the price rise <strong>really</strong> refused?",
	})
	w.create(t, "/comments", object{"post": w.RichPost, "parent": question, "content": "It was.\nThe prices stay as they are."})
	w.create(t, "/comments", object{
		"post": w.RichPost, "author_name": "Sam Pleton", "author_email": "sam@example.test", "status": "hold",
		"content": "Please open a stand in Placeholder Lane.",
	})
}

// create posts to the API, and returns the id of what that made.
func (w *WordPress) create(t testing.TB, path string, body object) int {
	t.Helper()
	var created struct {
		ID int `json:"id"`
	}
	w.API(t, http.MethodPost, path, body, &created)
	return created.ID
}

// Paragraphs returns a post's content, with one paragraph block for each text.
func Paragraphs(texts ...string) (content string) {
	for _, text := range texts {
		content += "<!-- wp:paragraph -->\n<p>" + text + "</p>\n<!-- /wp:paragraph -->\n\n"
	}
	return content
}
