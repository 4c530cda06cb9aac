package e2e

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pi-browser/core/routine"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestRoutines(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, routineScenarios.runIn)
}

// desk is a small app that notes each thing that it is asked to do.
type desk struct {
	url string

	mu   sync.Mutex
	page string
	done []string
}

var desks atomic.Int64

// serveDesk serves a page that can be changed. Its script has tell(text), which the server notes before it answers.
func (s scene) serveDesk(page string) *desk {
	path := fmt.Sprintf("/desk-%c%c/", 'a'+desks.Add(1)%26, 'a'+desks.Load()/26%26)
	d := &desk{url: s.rig.Site.URL(path), page: page}
	s.rig.Site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		defer d.mu.Unlock()
		switch r.URL.Path[len(path):] {
		case "":
			site.WritePage(w, `<script>tell = (text) => fetch("tell", {method: "POST", body: new URLSearchParams({text})})</script>`+d.page)
		case "file":
			w.Header().Set("Content-Disposition", `attachment; filename="report.txt"`)
			_, _ = w.Write([]byte("report"))
		case "popup":
			site.WritePage(w, `<button onclick="x = new XMLHttpRequest; x.open('POST', 'tell?text=allowed', false); x.send(); window.close()">Allow</button>`)
		default:
			d.done = append(d.done, r.FormValue("text"))
			site.WritePage(w, "<h1>Thank you</h1><p>"+html.EscapeString(r.FormValue("text")))
		}
	})
	return d
}

func (d *desk) set(page string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.page = page
}

// take returns what has been done since it was last asked.
func (d *desk) take() (done []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	done, d.done = d.done, nil
	return done
}

func (s scene) hasDone(d *desk, want ...string) {
	s.Helper()
	if got := d.take(); !slices.Equal(got, want) {
		s.Fatalf("the app has done %q, want %q", got, want)
	}
}

func (s scene) saveRoutine(inputs args, texts ...string) string {
	s.Helper()
	s.Do("routine", args{"action": "save", "path": "errand.json", "inputs": inputs}, texts...)
	return rig.Read(s.T, s.Dir, "errand.json")
}

func running(inputs args) args { return args{"action": "run", "path": "errand.json", "inputs": inputs} }

func runningFrom(step int, inputs args) args {
	a := running(inputs)
	a["from"] = step
	return a
}

func (s scene) runResult() (result routine.Result) {
	s.Helper()
	rig.Check(s.T, wire.ParseJSON(s.Last.Data, &result))
	return result
}

// orders is a table with a row for each customer. Refund asks for a reason in a dialog.
func orders(saved string, customers ...string) string {
	var rows strings.Builder
	for _, name := range customers {
		fmt.Fprintf(&rows, `<tr><td>Order %d<td>%s<td>$%d.50<td><button onclick="ask(this)">Refund</button>`, 100+len(name), html.EscapeString(name), len(name))
	}
	return `<h1>Orders</h1><table><thead><tr><th>Order<th>Customer<th>Total<th></thead>` + rows.String() + `</table><p role=status id=said></p>
		<dialog id=box><label>Reason <input id=reason></label><button onclick="send()">Confirm</button></dialog>
		<script>ask = (button) => { who = button.closest("tr").cells[1].textContent; box.showModal() }
		send = () => tell(who + ": " + reason.value).then(() => { box.close(); said.textContent = "` + saved + ` " + (Date.now() % 1000 + 1) })</script>`
}

func (s scene) refundKim(d *desk) string {
	s.Helper()
	s.Do("new_tab", args{"url": d.url})
	s.Do("snapshot", nil)
	s.click(s.Ref("Kim |"))
	reason, confirm := s.Ref(`"Reason"`), s.Ref(`"Confirm"`)
	s.Fails(wire.NotFound, "click", brief(args{"target": "#none"}))
	s.Do("batch", args{"steps": []args{{"tool": "fill", "args": args{"target": reason, "text": "Too sour"}}, {"tool": "click", "args": args{"target": confirm}}}})
	s.Do("locator", args{"action": "innerText", "target": "h1"})
	s.hasDone(d, "Kim: Too sour")
	return s.saveRoutine(args{"customer": "Kim", "reason": "Too sour"}, "Saved 5 steps")
}

var routineScenarios = scenarios{
	"an errand runs again with other inputs, which stay data": func(s scene) {
		const odd = `O'Neil "') >> nth=0 ${x} \ {{reason}}`
		d := s.serveDesk(orders("Refund number", "Bob Bobson", "Kim", "Kimberly"))
		rig.Has(s.T, s.refundKim(d), `getByRole('row').filter({ has: locator(':scope > td:nth-of-type(2)').getByText('{{customer}}', { exact: true }) }).getByRole('button', { name: 'Refund'`,
			`"Refund number {{#}}"`)
		d.set(orders("Refund number", "Kimberly", odd, "Bob", "Bob Bobson"))
		s.Do("routine", running(args{"customer": "Bob", "reason": "Late"}), "Ran the routine's 5 steps", `5. "Orders"`)
		if result := s.runResult(); !result.Acted || len(result.Reads) != 1 || string(result.Reads[0].Data) != `{"value":"Orders"}` {
			s.Fatalf("the result is %s", s.Last.Data)
		}
		s.Do("routine", running(args{"customer": odd, "reason": "{{customer}} <b>"}))
		s.hasDone(d, "Bob: Late", odd+": {{customer}} <b>")

		s.Fails(wire.NotFound, "routine", brief(running(args{"customer": "Kim", "reason": "x"})), "Step 2 of 5 (click)", `"from": 3`, "Kimberly |")
		if s.runResult().Acted {
			s.Fatal("the run says that it has acted")
		}
		s.Fails(wire.InvalidArgument, "routine", running(args{"customer": "Bob"}), `missing`, `reason (such as "Too sour")`)
		s.Fails(wire.InvalidArgument, "routine", running(args{"custommer": "Bob", "reason": "x"}), "Did you mean customer?")
		s.Fails(wire.InvalidArgument, "routine", running(args{"customer": " ", "reason": "x"}), "is empty")
		d.set(orders("Refund number", "Bob", "Bob"))
		s.Fails(wire.Ambiguous, "routine", running(args{"customer": "Bob", "reason": "x"}))
		s.hasDone(d)
	},
	"a step that stops is mended, and the routine is saved again": func(s scene) {
		d := s.serveDesk(orders("Refund number", "Bob Bobson", "Kim"))
		s.refundKim(d)
		d.set(strings.Replace(orders("Credit note", "Kim", "Bob Bobson"), ">Confirm<", ">Pay back<", 1))
		inputs := args{"customer": "Bob Bobson", "reason": "Late"}
		s.Fails(wire.NotFound, "routine", brief(running(inputs)), "Step 4 of 5")
		s.click(s.Ref(`"Pay back"`))
		s.Do("routine", runningFrom(5, inputs), "from step 5")
		s.hasDone(d, "Bob Bobson: Late")
		rig.Has(s.T, s.saveRoutine(nil, "Saved 5 steps"), "Pay back", "Credit note {{#}}")
		s.Do("routine", running(args{"customer": "Kim", "reason": "Cold"}))
		s.hasDone(d, "Kim: Cold")

		d.set(strings.Replace(orders("No credit note", "Kim"), ">Confirm<", ">Pay back<", 1))
		s.Fails(wire.OutcomeUnknown, "routine", brief(running(args{"customer": "Kim", "reason": "Cold"})),
			`does not show "Credit note #"`, `It shows "No credit note`, "do not simply repeat it")
		s.hasDone(d, "Kim: Cold")
	},
	"passwords and files become inputs, and are never written": func(s scene) {
		const password = "plum-Tree-42"
		d := s.serveDesk(`<form method=post action=in><input aria-label=User id=user><input type=password aria-label=Word id=word>
			<input type=password aria-label=PIN id=pin><input type=file aria-label=Photo id=photo><input type=hidden name=text id=all>
			<button onclick="all.value = [user.value, word.value.length, pin.value, photo.files[0].name]">Sign in</button></form>`)
		for _, name := range []string{"a.txt", "b.txt"} {
			rig.Check(s.T, os.WriteFile(filepath.Join(s.Dir, name), []byte("x"), 0o600))
		}
		s.Do("new_tab", args{"url": d.url})
		user, word, pin, photo, button := s.Ref("User"), s.Ref("Word"), s.Ref("PIN"), s.Ref("Photo"), s.Ref("Sign in")
		s.Fails(wire.NotFound, "fill", brief(args{"fields": []args{{"target": user, "text": "kim"}, {"target": word, "text": password}, {"target": "#none", "text": ""}}}))
		s.click(pin)
		s.Do("press_key", args{"key": "7"})
		s.Do("press_key", args{"key": "9"})
		s.Do("upload", args{"target": photo, "files": []string{"a.txt"}})
		s.click(button, "Thank you")
		s.hasDone(d, "kim,12,79,a.txt")
		file := s.saveRoutine(nil, "Inputs: password (a secret), password2 (a secret), file (a file).")
		for _, text := range []string{password, "79", `"7"`, "a.txt"} {
			if strings.Contains(strings.ReplaceAll(file, s.rig.Site.URL(""), ""), text) {
				s.Fatalf("the file has %s:\n%s", text, file)
			}
		}
		s.Fails(wire.InvalidArgument, "routine", running(args{"password": "x", "password2": "1", "file": "none.txt"}), "There is no file")
		s.Do("routine", running(args{"password": "other-Word-1234", "password2": "123", "file": "b.txt"}))
		s.hasDone(d, "kim,15,123,b.txt")

		// A routine from someone else cannot name one of the user's files.
		rig.Check(s.T, os.WriteFile(filepath.Join(s.Dir, "errand.json"), []byte(strings.Replace(file, "{{file}}", "b.txt", 1)), 0o600))
		s.Fails(wire.InvalidArgument, "routine", running(args{"password": "x", "password2": "1", "file": "b.txt"}), "must be given by an input")
		s.hasDone(d)
	},
	"a frame, a dialog, a popup and a download": func(s scene) {
		page := `<iframe title=Notes srcdoc="<button onclick=&quot;parent.tell(prompt('Your note?'))&quot;>Note</button>"></iframe>
			<button onclick="%s">Connect</button><a href=file>Report</a>`
		d := s.serveDesk(fmt.Sprintf(page, "window.open('popup')"))
		first := s.Do("new_tab", args{"url": d.url}).Tab.TabID
		note, connect, report := s.Ref(`"Note"`), s.Ref("Connect"), s.Ref("Report")
		s.click(note, "Your note?")
		s.Do("dialog", args{"action": "accept", "text": "Call Ann"})
		s.Do("select_tab", args{"tabId": popupIn(s.T, s.Do("click", args{"target": connect}))})
		s.click(s.Ref("Allow"), "closed")
		s.Do("click", args{"target": report, "tabId": first})
		s.Do("download", args{"action": "wait", "path": "first.txt"})
		s.hasDone(d, "Call Ann", "allowed")
		rig.Has(s.T, s.saveRoutine(args{"note": "Call Ann", "to": "first.txt"}), "contentFrame()", `"popup": 1`, `"closes": true`, "prompt: Your note?")

		d.set(fmt.Sprintf(page, "fetch('/api?delay=1500ms').then(() => window.open('popup'))"))
		s.Do("routine", running(args{"note": "Call Bob", "to": "second.txt"}), "second.txt")
		s.hasDone(d, "Call Bob", "allowed")
		rig.Has(s.T, rig.Read(s.T, s.Dir, "second.txt"), "report")

		d.set(strings.Replace(fmt.Sprintf(page, ""), "Your note?", "Delete which account?", 1))
		s.Fails(wire.OutcomeUnknown, "routine", running(args{"note": "Bob", "to": "third.txt"}), "Step 2 of", "Delete which account?")
		s.hasDone(d)
	},
	"keys go only where they went, and a script gets its inputs as data": func(s scene) {
		page := `<button onclick="%s.focus()">Start</button><input aria-label=Search id=search onchange="tell(value)"><input aria-label=Wipe id=wipe onchange="tell('wiped')">`
		d := s.serveDesk(fmt.Sprintf(page, "search"))
		s.Do("new_tab", args{"url": d.url + "?q=green+tea"})
		s.click(s.Ref("Start"))
		s.Do("type", args{"text": "green tea\n"})
		s.Do("evaluate", args{"expression": `tell('green tea' + "|" + new URL(location).searchParams.get("q")).then(() => 1)`})
		s.hasDone(d, "green tea", "green tea|green tea")
		s.Fails(wire.InvalidArgument, "routine", args{"action": "save", "path": "errand.json", "inputs": args{"what": "black tea"}}, "No step typed")
		s.Fails(wire.Unsupported, "routine", args{"action": "save", "path": "errand.json", "inputs": args{"what": "green"}}, "in its script")
		s.saveRoutine(args{"what": "green tea"})
		const hostile = `');tell("x&q=2#/*`
		s.Do("routine", running(args{"what": hostile}))
		s.hasDone(d, hostile, hostile+"|"+hostile)
		s.Fails(wire.InvalidArgument, "routine", running(args{"what": "a\tb"}), "would press as a key")
		d.set(fmt.Sprintf(page, "wipe"))
		s.Fails(wire.NotFound, "routine", brief(running(args{"what": "a"})), `the focus is on textbox "Wipe"`)
		s.hasDone(d)
	},
	"rules apply to each step, and an approved run goes on as it was held": func(s scene) {
		d := s.serveDesk(`<button onclick="tell('cart')">Add</button><button onclick="tell('paid')">Pay now</button><button onclick="tell('left')">Leave</button>`)
		page := s.Do("new_tab", args{"url": d.url})
		for _, name := range []string{"Add", "Pay now", "Leave"} {
			s.click(rig.RefIn(s.T, page, name))
		}
		s.hasDone(d, "cart", "paid", "left")
		s.saveRoutine(nil)
		s.follow(askAboutMoney)
		s.held("purchase", "routine", running(nil), "Step 3 of 4 (click)")
		s.hasDone(d, "cart")
		approved := s.allow()
		rig.Check(s.T, os.Rename(filepath.Join(s.Dir, "errand.json"), filepath.Join(s.Dir, "moved.json")))
		s.Do("confirm", approved, "from step 3")
		s.hasDone(d, "paid", "left")
		s.follow(`{"sites": {"deny": ["app.test"]}}`)
		s.Fails(wire.Denied, "routine", args{"action": "run", "path": "moved.json"}, "Step 1 of 4")
		s.hasDone(d)
	},
	"a target keeps to its record in a page that is built anew": func(s scene) {
		// Each kind of list has a control in only one record, so that nothing but its row keeps a run from another's.
		lists := map[string]string{
			"table": `<tr id=r%[1]d class=c%[1]d><td>%[1]d<td>%[2]s<td>%[3]s`,
			"list":  `<li class=c%[1]d>%[2]s %[3]s`,
			"cards": `<div class="card c%[1]d"><div><h3>%[2]s</h3></div><div>%[3]s</div></div>`,
		}
		for kind, row := range lists {
			page := func(has string, names ...string) (markup string) {
				for i, name := range names {
					markup += fmt.Sprintf(row, i+1, name, wording.When(name == has, `<button onclick="tell('`+name+`')">Approve</button>`))
				}
				return map[string]string{"table": "<table>", "list": "<ul>", "cards": "<div>"}[kind] + markup
			}
			d := s.serveDesk(page("Kim", "Ann", "Kim", "Bob"))
			s.Do(wire.TurnEnd, nil)
			s.Do("new_tab", args{"url": d.url})
			s.click(s.Ref("Approve"))
			s.saveRoutine(nil)
			d.set(page("Kim", "Kim", "Bob", "Cy", "Ann"))
			s.Do("routine", running(nil))
			d.set(page("Kimberly", "Ann", "Kimberly", "Kim"))
			s.Fails(wire.NotFound, "routine", brief(running(nil)))
			s.hasDone(d, "Kim", "Kim")
		}
	},
	"controls without a name are counted, and stop the run once they have moved": func(s scene) {
		icons := func(names ...string) (markup string) {
			for _, name := range names {
				markup += fmt.Sprintf(`<button onclick="tell('%s')"><i class="icon-%[1]s" style="display:block;width:9px;height:9px"></i></button>`, name)
			}
			return `<p>Draft ` + markup
		}
		d := s.serveDesk(icons("trash", "pencil"))
		s.Do("new_tab", args{"url": d.url})
		s.click("button >> nth=1")
		s.saveRoutine(nil)
		s.Do("routine", running(nil))
		for _, page := range []string{icons("pencil", "trash"), icons("star", "trash", "pencil")} {
			d.set(page)
			s.Fails(wire.NotFound, "routine", brief(running(nil)), "by a place")
		}
		s.hasDone(d, "pencil", "pencil")
	},
	"an input finds a record only by its own field": func(s scene) {
		// Each has a number, a subject, an author and a button. Only some have a badge.
		lists := map[string]string{
			"<table>": `<tr data-no=%[1]s><td><a href=#>%[1]s</a><td><a href=#>%[2]s</a><td>%[3]s<td><button>Close</button>`,
			"<ul>":    `<li data-no=%[1]s>%[4]s <a href=# class=subject>%[2]s</a> <a href=# class=no>%[1]s</a> <span>%[3]s</span> <button>Close</button>`,
			"<div>": `<div class=card data-no=%[1]s><div><a href=#>%[1]s</a></div><div>%[4]s <a href=# class=subject>%[2]s</a></div>
				<p>%[3]s</p><button>Close</button></div>`,
		}
		for list, item := range lists {
			page := `<body onclick="tell(event.target.closest('[data-no]').dataset.no)">` + list
			for _, r := range [][]any{{"17", "Red mug", "Ann", ""}, {"4", "Login", "Bob", "<a href=# class=badge>Urgent</a>"}, {"9", "2024", "Cy", ""}, {"5", "17", "Di", ""}} {
				page += fmt.Sprintf(item, r...)
			}
			d := s.serveDesk(page)
			for _, try := range []struct{ target, subject, other string }{
				{"[data-no='17'] button", "Red mug", "4"}, {"text=Red mug", "Red mug", "Urgent"}, {"text=2024", "2024", "4"},
			} {
				s.Do(wire.TurnEnd, nil)
				s.Do("new_tab", args{"url": d.url})
				s.click(try.target)
				d.take()
				s.saveRoutine(args{"subject": try.subject})
				s.Do("routine", running(args{"subject": "Login"}))
				s.Fails(wire.NotFound, "routine", brief(running(args{"subject": try.other})))
				s.hasDone(d, "4")
				// Another record has that number. Only a table's columns are sure enough to choose between the two.
				if list == "<table>" {
					s.Do("routine", running(args{"subject": "17"}))
					s.hasDone(d, "5")
				} else {
					s.Fails(wire.Ambiguous, "routine", brief(running(args{"subject": "17"})))
				}
			}
		}
	},
	"a run stops once the columns are others": func(s scene) {
		for _, heading := range []string{"<tr><th>Priority<th>Subject<th>Owner<th>", ""} {
			page := `<table onclick="tell(event.target.closest('tr').id)">` + heading +
				`<tr id=mug><td>High<td>Red mug<td>Ann<td><button>Delete</button><tr id=login><td>Low<td>Login<td>Bob<td><button>Delete</button>`
			d := s.serveDesk(page)
			s.Do(wire.TurnEnd, nil)
			s.Do("new_tab", args{"url": d.url})
			s.click("#mug button")
			s.saveRoutine(args{"subject": "Red mug"})
			s.Do("routine", running(args{"subject": "Login"}))
			d.set(strings.NewReplacer("<th>Priority", "", "<td>High", "", "<td>Low", "").Replace(page))
			s.Fails(wire.NotFound, "routine", brief(running(args{"subject": "Ann"})), wording.When(heading != "", "columns are not as they were"))
			s.hasDone(d, "mug", "login")
		}
	},
	"an item of a menu may be in any place": func(s scene) {
		part := `<div class=part><b>%s</b><div><a class=item href=#>%s</a> <a class=item href=#>%s</a></div></div>`
		d := s.serveDesk(`<body onclick="tell(event.target.text)">` + fmt.Sprintf(part+part, "Labels", "later", "urgent", "Owners", "Ann", "Bob"))
		s.Do("new_tab", args{"url": d.url})
		s.click("text=urgent")
		s.saveRoutine(args{"label": "urgent"})
		s.Do("routine", running(args{"label": "later"}))
		s.hasDone(d, "urgent", "later")
	},
	"a day may be in any column": func(s scene) {
		days := func(from int) (cells string) {
			for day := from; day < from+7; day++ {
				cells += fmt.Sprintf(`<td><button onclick="tell(innerText)">%d</button>`, day)
			}
			return "<tr>" + cells
		}
		d := s.serveDesk("<table>" + days(11) + days(18))
		s.Do("new_tab", args{"url": d.url})
		s.click("text=13")
		s.saveRoutine(args{"day": "13"})
		s.Do("routine", running(args{"day": "23"}))
		s.hasDone(d, "13", "23")
	},
	"an edited row must show what was picked, or leave the list": func(s scene) {
		d := s.serveDesk(`<table><tr><td>Red mug<td>New<td><button>Status</button><tr><td>Login<td>New<td><button>Status</button>
			<tr><td>Locked<td>New<td><button>Status</button><tr><td>Export<td>Feedback<td><button>Status</button></table>
			<div id=menu hidden><a href=#>Feedback</a> <a href=#>Closed</a></div>
			<script>onclick = async ({target}) => {
				menu.hidden = target.tagName == "A"
				if (!menu.hidden) return row = target.closest("tr")
				await tell(target.textContent)
				if (target.textContent == "Closed") row.remove()
				else if (row.cells[0].textContent != "Locked") row.cells[1].textContent = target.textContent
			}</script>`)
		s.Do("new_tab", args{"url": d.url})
		s.click("button >> nth=0")
		s.click("#menu >> text=Feedback")
		s.saveRoutine(args{"subject": "Red mug", "status": "Feedback"}, "its row is as entered")
		s.Do("routine", running(args{"subject": "Login", "status": "Feedback"}))
		s.Do("routine", running(args{"subject": "Login", "status": "Closed"}))
		s.Fails(wire.OutcomeUnknown, "routine", brief(running(args{"subject": "Locked", "status": "Feedback"})), `still matches "Locked New`)
		s.Fails(wire.NotFound, "routine", brief(running(args{"subject": "Exprot", "status": "Feedback"})), "come close:\ncell \"Export\"")
	},
	"another record may have other fields and other links": func(s scene) {
		d := s.serveDesk(`<table><tr><th>Kind<th>Subject` + strings.NewReplacer("[", "<tr><td>", "|", `<td><a href=# onclick="show(this)">`, "]", "</a>").Replace(
			"[Bug|Red mug][Bug|Blue mug][Support|Login]") + `</table><script>show = (a) => { const kind = a.closest("tr").cells[0].innerText;
			const bar = "<div><a href=watch>" + (kind == "Bug" ? "Unwatch" : "Watch") + "</a> <a href='log?text=logged'>Log time</a></div>";
			document.body.innerHTML = bar + "<h2>" + kind + ": " + a.innerText + "</h2><section><p>Notes</p>" + bar + "</section>" }</script>`)
		s.Do("new_tab", args{"url": d.url})
		s.click("text=Red mug")
		s.click("text=Log time >> nth=0")
		s.saveRoutine(args{"subject": "Red mug"})
		s.Do("routine", running(args{"subject": "Login"}))
		s.hasDone(d, "logged", "logged")
	},
	"a name that has more of its record than the input is pointed out": func(s scene) {
		s.Open(`<a href=#>Bug #101: Red mug</a>`)
		s.click("a")
		s.saveRoutine(args{"subject": "Red mug"}, `Step 2 goes by "Bug #101: {{subject}}"`)
	},
	"a count that stays, or a refused request, is no success": func(s scene) {
		page := `<h3>Watchers (%d)</h3><button onclick="fetch('%s', {method: 'POST'}).then((r) => %s && (previousSibling.textContent = 'Watchers (2)'))">Watch</button>`
		d := s.serveDesk(fmt.Sprintf(page, 0, "tell", "r.ok"))
		s.Do("new_tab", args{"url": d.url})
		s.click("button")
		s.saveRoutine(nil)
		s.Do("routine", running(nil))
		d.set(fmt.Sprintf(page, 1, "tell", "false"))
		s.Fails(wire.OutcomeUnknown, "routine", brief(running(nil)), "reads as before")
		d.set(fmt.Sprintf(page, 1, "/api?status=500", "true"))
		s.Fails(wire.OutcomeUnknown, "routine", running(nil), "has refused", "HTTP 500")
		s.Do(wire.TurnEnd, nil)
		s.Do("new_tab", args{"url": d.url})
		s.click("button")
		rig.Has(s.T, s.saveRoutine(nil), `"mayBeRefused": true`)
		s.Do("routine", running(nil))
	},
	"a part is known whatever its title counts, and a box only among its group": func(s scene) {
		page := `<div><a href=# onclick="tell('add')">Add</a><h3>Watchers (%d)</h3></div><section><a href=#>Add</a><p>Subtasks</section>
			<p onchange="tell(event.target.labels[0].innerText)"><label><input type=checkbox name=private>Private</label>
			<label><input type=checkbox name=who[]>Ann</label><label><input type=checkbox name=who[]>Bob</label>`
		d := s.serveDesk(fmt.Sprintf(page, 1))
		s.Do("new_tab", args{"url": d.url})
		s.click("text=Add >> nth=0")
		s.click("input >> nth=2")
		s.saveRoutine(args{"who": "Bob"})
		d.set(fmt.Sprintf(page, 0))
		s.Do("routine", running(args{"who": "Ann"}))
		s.Fails(wire.NotFound, "routine", brief(running(args{"who": "Private"})))
		s.hasDone(d, "add", "Bob", "add", "Ann", "add")
	},
	"what was ticked in a dialog must show once that has closed": func(s scene) {
		page := `<ul id=list></ul><form><label><input type=radio name=who value=Ann>Ann</label><label><input type=radio name=who value=Bob>Bob</label>
			<button type=button onclick="list.innerHTML = %s; form.remove()">Add</button></form>`
		d := s.serveDesk(fmt.Sprintf(page, "'<li>' + form.who.value"))
		s.Do("new_tab", args{"url": d.url})
		s.click("[value=Bob]")
		s.click("button")
		s.saveRoutine(args{"who": "Bob"}, `shows "{{who}}"`)
		s.Do("routine", running(args{"who": "Ann"}))
		d.set(fmt.Sprintf(page, "''"))
		s.Fails(wire.OutcomeUnknown, "routine", brief(running(args{"who": "Ann"})), `does not show "Ann"`)
		d.set("<p>Ann</p>" + fmt.Sprintf(page, "''"))
		s.Fails(wire.OutcomeUnknown, "routine", brief(running(args{"who": "Ann"})), "no more often")
	},
	"a text that was there before is no outcome, and a stopped run no part of the next errand": func(s scene) {
		d := s.serveDesk(`<button onclick="nextSibling.append('Followed')">Watch</button><p></p>`)
		s.Do("new_tab", args{"url": d.url})
		s.click("button")
		s.saveRoutine(nil, `shows "Followed"`)
		d.set(`<button>Watch</button><p>Followed`)
		s.Fails(wire.OutcomeUnknown, "routine", brief(running(nil)), "reads as before")
		s.Do("new_tab", args{"url": d.url})
		s.Do("routine", args{"action": "save", "path": "other.json"}, "Left out the run", "Saved 1 step")
	},
	"a form that comes back says why": func(s scene) {
		d := s.serveDesk(`<form action=in><button>Log</button></form>`)
		s.Do("new_tab", args{"url": d.url})
		s.click("button")
		s.saveRoutine(nil)
		d.set(`<form><button>Log</button></form><script>if (location.href.endsWith("?")) document.write("<div id=errorList>Hours is invalid</div>")</script>`)
		s.Fails(wire.OutcomeUnknown, "routine", args{"action": "run", "path": "errand.json", "timeoutMs": 2000}, `It shows "Hours is invalid"`)
	},
	"a flash message is the outcome": func(s scene) {
		d := s.serveDesk(`<button onclick="tell('sent').then(() => document.body.innerHTML =
			'<h1>Entries</h1><label>Add filter</label><div class=flash>Successful creation.</div>')">Create</button>`)
		s.Do("new_tab", args{"url": d.url})
		s.click("button")
		s.saveRoutine(nil, `shows "Successful creation."`)
	},
	"a field does not go by another line of its form": func(s scene) {
		page := `<div class=part><p><label>Issue <input id=issue></label> <a href=#>%s #101</a></p><p><label for=b>Activity</label>
			<select id=b onchange="tell(value)"><option>Design<option>Test</select></p></div><div class=part><p><label>Note <input></label></p><p>More</p></div>`
		d := s.serveDesk(fmt.Sprintf(page, "Bug"))
		s.Do("new_tab", args{"url": d.url})
		s.fill("#issue", "101")
		s.fill("#b", "Test")
		s.saveRoutine(args{"issue": "101"})
		d.set(fmt.Sprintf(page, "Feature"))
		s.Do("routine", running(args{"issue": "101"}))
		s.hasDone(d, "Test", "Test")
	},
	"a form's line is no record": func(s scene) {
		s.Open(`<form><p><label for=a>Hours</label> <input id=a></p><p><label for=b>Activity</label> <select id=b><option>Design<option>Test</select></p>
			<p><label for=c>Comment</label> <input id=c></p></form>`)
		s.fill("#b", "Test")
		rig.Has(s.T, s.saveRoutine(nil), `"target": "getByRole('combobox', { name: 'Activity', exact: true })"`)
	},
	"a run that has stopped midway does not replace its file, and a click that found nothing has not acted": func(s scene) {
		d := s.serveDesk(orders("Refund number", "Bob", "Kim"))
		whole := s.refundKim(d)
		d.set(strings.ReplaceAll(orders("Refund number", "Bob", "Kim"), ">Refund<", ">Pay back<"))
		s.Fails(wire.NotFound, "routine", brief(running(args{"customer": "Bob", "reason": "Late"})), "Do this one yourself")
		s.click("tr:has-text('Bob') button")
		s.Fails(wire.InvalidArgument, "routine", args{"action": "save", "path": "errand.json"}, "3 steps still to come")
		if rig.Read(s.T, s.Dir, "errand.json") != whole {
			s.Error("the file has changed")
		}
	},
	"an outcome that comes after the reply is saved too": func(s scene) {
		d := s.serveDesk(`<button onclick="tell('sent')">Send</button><p id=said></p>`)
		s.Do("new_tab", args{"url": d.url})
		s.click(s.Ref("Send"))
		s.Behind(`said.textContent = "Delivered"`)
		s.saveRoutine(nil, `shows "Delivered"`)
		s.Fails(wire.OutcomeUnknown, "routine", brief(running(nil)), `does not show "Delivered"`)
	},
	"the next errand starts a routine of its own, after the turn in which it was done": func(s scene) {
		s.Fails(wire.NotFound, "routine", args{"action": "save", "path": "errand.json"}, "nothing that could be saved")
		s.Open(`<button>Old</button>`)
		s.click(s.Ref("Old"))
		s.Do(wire.TurnEnd, nil)
		s.Open(`<button>Detour</button>`)
		s.Do("navigate", args{"url": s.rig.Site.Page(`<button>New</button>`)})
		s.click(s.Ref("New"))
		s.Do(wire.TurnEnd, nil)
		s.saveRoutine(nil, "Saved 3 steps")
		s.Lacks("Old")
		s.Do("routine", args{"action": "save", "path": "errand.json", "from": 2}, "Saved 2 steps", "1. new_tab")
	},
}

func TestAnErrandCanBeSavedAfterTheCoreHasBeenReplaced(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	s := scene{t, r.Agent(t), r}
	replaceCore := func() {
		connection := r.AwaitBrowsers(t, 1)[0].ConnectionID
		rig.CrashCore(t, r.Browser)
		r.AwaitReconnection(t, connection)
	}
	d := s.serveDesk(orders("Refund number", "Bob", "Kim"))
	s.refundKim(d)
	s.Do(wire.TurnEnd, nil)
	replaceCore()
	s.saveRoutine(args{"customer": "Kim"}, "Saved 5 steps", "Refund number")

	s.Do("new_tab", args{"url": d.url})
	replaceCore()
	s.click("tr:has-text('Bob') button")
	s.saveRoutine(nil, "Saved 2 steps", "may begin midway")
	s.Do(wire.SessionEnd, nil)
	testbrowser.Eventually(t, "the steps to be forgotten", func() bool {
		return !strings.Contains(rig.Chrome[string](t, r.Browser, `JSON.stringify(await chrome.storage.session.get())`), "steps ")
	})
}
