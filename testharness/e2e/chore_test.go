package e2e

import (
	"crypto/sha256"
	"fmt"
	"html"
	"io"
	"net/http"
	"strings"

	"pi-browser/testharness/rig/site"
)

// serveClaim serves a form of three pages. Each passes on what it was given, and the receipt lists it all.
func serveClaim(s *site.Site) {
	s.Serve("/claim", `<title>Claim</title><h1>Your claim</h1><form method=post action=/claim/evidence>
		<label>Full name <input name=name required></label><label>Date of loss <input type=date name=date required></label>
		<label>Kind <select name=kind><option>Theft<option>Water damage</select></label><button>Next</button></form>`)
	s.Serve("/bank", `<label>Account number <input oninput="parent.postMessage(this.value, '*')"></label>`)
	s.HandleFunc("/claim/evidence", func(w http.ResponseWriter, r *http.Request) {
		site.WritePage(w, fmt.Sprintf(`<title>Evidence</title><form method=post enctype=multipart/form-data action=/claim/review>
			<input type=hidden name=claim value="%s"><input type=hidden name=account id=account><iframe title="Your bank" src=%q></iframe>
			<input type=file name=invoice id=invoice hidden onchange="chosen.textContent = this.files[0].name"><button type=button onclick="invoice.click()">Attach invoice</button><p id=chosen></p>
			<button>Next</button></form><script>onmessage = (e) => account.value = e.data</script>`,
			html.EscapeString(r.FormValue("name")+"|"+r.FormValue("date")+"|"+r.FormValue("kind")), s.At("bank.test", "/bank")))
	})
	s.HandleFunc("/claim/review", func(w http.ResponseWriter, r *http.Request) {
		sum := sha256.New()
		if invoice, _, err := r.FormFile("invoice"); err == nil {
			_, _ = io.Copy(sum, invoice)
		}
		site.WritePage(w, fmt.Sprintf(`<title>Review</title><form method=post action=/claim/done onsubmit="return confirm('Submit this claim?')">
			<input type=hidden name=claim value="%s|%x"><input type=hidden name=terms id=terms>
			<button type=button onclick="window.open('/terms', 'terms', 'width=400,height=300')">Read the terms</button><button id=send disabled>Submit claim</button></form>`,
			html.EscapeString(r.FormValue("claim")+"|"+r.FormValue("account")), sum.Sum(nil)))
	})
	s.Serve("/terms", `<title>Terms</title><p>Tell the truth.</p><button onclick="opener.terms.value = 'agreed'; opener.send.disabled = false; window.close()">I agree</button>`)
	s.HandleFunc("/claim/done", func(w http.ResponseWriter, r *http.Request) {
		site.WritePage(w, fmt.Sprintf(`<title>Done</title><form method=post action=/file><input type=hidden name=name value=receipt.txt>
			<button name=body value="%s">Download receipt</button></form>`, html.EscapeString(r.FormValue("claim")+"|"+r.FormValue("terms"))))
	})
	s.HandleFunc("/file", serveFile)
}

// It takes eight calls, each of which uses only the refs that the replies before it have shown.
func claimForm(s scene) {
	serveClaim(s.rig.Site)
	step := func(tool string, a args) args { return args{"tool": tool, "args": a} }
	batch := func(steps ...args) { s.Helper(); s.Do("batch", args{"steps": steps}) }
	invoice := strings.Fields(s.put("invoice.pdf", "application/pdf", "%PDF-1.7 invoice"))[2]

	s.Do("new_tab", args{"url": s.rig.Site.URL("/claim")})
	batch(step("fill", args{"fields": []args{
		{"target": s.Ref("Full name"), "text": "Zoë O'Neil"}, {"target": s.Ref("Date of loss"), "text": "2026-03-14"}, {"target": s.Ref("Kind"), "text": "Water damage"},
	}}), step("click", args{"target": s.Ref("Next")}))
	batch(step("fill", args{"target": s.Ref("Account number"), "text": "12345678"}),
		step("upload", args{"target": s.Ref("Attach invoice"), "files": []string{"invoice.pdf"}}), step("click", args{"target": s.Ref("Next")}))
	submit := s.Ref("Submit claim")
	s.Do("click", args{"target": s.Ref("Read the terms")}, "popup")
	s.Do("select_tab", args{"tabId": popupIn(s.T, s.Last)}, "Tell the truth")
	batch(step("click", args{"target": s.Ref("I agree")}), step("click", args{"target": submit}))
	s.Has("Submit this claim?")
	s.Do("dialog", args{"action": "accept"})
	batch(step("click", args{"target": s.Ref("Download receipt")}), step("download", args{"action": "wait", "path": "receipt.txt"}))

	s.holds(s.Dir+"/receipt.txt", "Zoë O'Neil|2026-03-14|Water damage|12345678|"+invoice+"|agreed")
}
