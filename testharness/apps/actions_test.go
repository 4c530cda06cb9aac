//go:build apps

package apps

import (
	"fmt"
	"slices"
	"testing"

	"pi-browser/testharness/oracle"
)

// action is a step, and whether the oracle must see it change the page.
type action struct {
	Step
	shows bool
}

func shows(step Step) action { return action{step, true} }

// idle is a step that changes nothing, or only colours and positions.
func idle(step Step) action { return action{step, false} }

func press(target, key string) Step {
	return Step{"locator", object{"target": target, "action": "press", "key": key}}
}

func text(exactly string) string { return fmt.Sprintf("getByText(%q, {exact: true})", exactly) }

// actionsByPage has what is done on a page, in order. None of it changes an app's data.
// A page that tells how long ago something was has no idle step, since it changes by itself.
var actionsByPage = map[string][]action{
	"gitea/labels": {
		idle(click(text("enhancement"))),
		shows(click("h4 [role=menu]")),
		shows(press("h4 [role=menu]", "Escape")),
		shows(click(role("button", "New Label"))),
		shows(fill(role("textbox", "Label name"), "kind/chore")),
		shows(click(role("checkbox", "Exclusive"))),
		shows(click("a.color[data-color-hex='#009800']")),
		idle(click("a.color[data-color-hex='#009800']")),
		shows(click(role("button", "Cancel"))),
	},
	"gitea/new-issue": {
		shows(click(".issue-sidebar-combo:has([name=label_ids]) .dropdown")),
		shows(click(".issue-sidebar-combo .item:has-text('security')")),
		shows(click(".issue-sidebar-combo .item:has-text('security')")),
		shows(click("#issue_title")),
		idle(click("#issue_title")),
		shows(click("md-bold")),
	},
	"gitea/issues": {
		shows(click(".issue-checkbox-all")),
		shows(click("locator('.issue-checkbox').first()")),
	},
	"gitea/diff-unified": {
		shows(click(".diff-file-tree-items .item-directory:has-text('tests')")),
		shows(click("locator('.fold-file').first()")),
		shows(click("locator('.fold-file').first()")),
		shows(hover("locator('.add-code .lines-code').nth(2)")),
	},
	"wordpress/posts": {
		idle(click("h1")),
		shows(hover("locator('#the-list tr').first()")),
		shows(click("#cb-select-all-1")),
		shows(hover("#menu-media")),
		shows(click("#contextual-help-link")),
		shows(click(role("link", "Bulk actions"))),
		shows(click("#title a")),
	},
	"wordpress/settings": {
		idle(click(role("heading", "General Settings"))),
		idle(hover("#submit")),
		idle(click("[name=date_format][value='F j, Y']")),
		shows(click("#users_can_register")),
		shows(click("[name=date_format][value='Y-m-d']")),
	},
	"wordpress/editor": {
		shows(click(role("button", "List View"))),
		shows(click("locator('[aria-expanded=false] .block-editor-list-view__expander svg').first()")),
		shows(click(role("button", "Details"))),
	},
	"gallery/mui": {
		idle(click("h1")),
		idle(click(role("tab", "New order"))),
		idle(click(role("radio", "Small"))),
		shows(click(role("radio", "Large"))),
		shows(click(text("Express delivery"))),
		shows(click(role("checkbox", "I accept the terms"))),
		shows(press(role("slider", "Cups"), "ArrowRight")),
		shows(click("label:has-text('5 Stars')")),
		shows(click(".MuiChip-deleteIcon")),
		shows(click(role("tab", "History"))),
		idle(hover(text("1003"))),
		shows(click(role("button", "Go to next page"))),
		shows(click(role("tab", "Catalogue"))),
		shows(click(text("Supplies"))),
		shows(click(text("Lids"))),
	},
	"gallery/antd": {
		idle(click(text("Review"))),
		shows(click("#organic")),
		shows(click(".ant-tree-switcher_open")),
		shows(click("locator('.ant-tree-switcher_close').last()")),
		shows(click(role("columnheader", "Cups"))),
		shows(click("locator('.ant-table-row input').first()")),
		shows(click(role("button", "Page 2"))),
		idle(click(role("button", "Page 2"))),
	},
	"gallery/radix": {
		shows(click(role("switch", "Open on Sundays"))),
		shows(press(role("slider", "Sweetness"), "End")),
		idle(press(role("slider", "Sweetness"), "ArrowRight")),
		shows(click(role("button", "More actions"))),
		shows(hover(role("menuitem", "Export as"))),
		shows(click(role("menuitem", "CSV"))),
	},
	"gallery/ag-grid": {
		idle(click("[row-index='2'] [col-id=town]")),
		shows(click("[row-index='2'] .ag-selection-checkbox input")),
		shows(click(text("Flavour"))),
		shows(click(text("Flavour"))),
	},
	"gallery/jquery-ui": {
		idle(click(role("tab", "Rent"))),
		shows(press(".ui-slider-handle", "ArrowRight")),
		shows(click("#day")),
		shows(click(".ui-datepicker-next")),
	},
	"gallery/tiptap": {
		idle(click(text("See you next summer."))),
		shows(press(role("textbox", "Newsletter"), "Shift+Home")),
		shows(click(role("button", "Bold"))),
	},
}

func TestNoChangeIsSaidOnlyWhenTrue(t *testing.T) {
	g, r := signedIn(t)
	figures, pages := newFigures(t), g.Pages()
	for name, actions := range actionsByPage {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := openPage(t, r, pages[slices.IndexFunc(pages, func(page Page) bool { return page.Name == name })])
			tab := oracle.Watch(t, r.Browser, a)
			before := tab.View()
			for i, action := range actions {
				reply := take(a, action.Step)
				after := tab.ViewAfter(before, action.shows)
				if !action.shows && !before.Equal(after) {
					t.Errorf("action %d, %v, changed the page", i, action.Step)
				}
				differences := oracle.CheckAction(before, after, reply)
				for _, d := range differences {
					t.Errorf("action %d, %v: %s", i, action.Step, d)
				}
				figures.addAction(reply, differences)
				before = after
			}
		})
	}
}
