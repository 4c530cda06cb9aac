package mask

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// In the examples, «» is around what is masked. Tokens are put together here, so that no scanner of repositories takes them for real.
func check(t *testing.T, mask func(string) string, examples ...string) {
	t.Helper()
	for _, example := range examples {
		var given, want string
		for i, part := range strings.Split(strings.ReplaceAll(example, "»", "«"), "«") {
			given += part
			if i%2 == 1 {
				part = Masked
			}
			want += part
		}
		if got := mask(given); got != want {
			t.Errorf("%s\n got %s\nwant %s", given, got, want)
		} else if again := mask(got); again != got {
			t.Errorf("%s became %s the second time", got, again)
		}
	}
}

const keyLine = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"

var shapes = []string{
	"DB_HOST=db\nDB_PASSWORD=«p@ss#w&r)d's»\r\nexport SMTP_PASS='«two words»' # mail\nAPP_KEY=«base64:Zq9kZq9kZq9kZq9k=»\n+API_TOKEN=\"«abc»\"",
	`"A=1\nDB_PASSWORD=«abc»\nJWT_SECRET=\"«a b»\"\nSTRIPE_KEY=«Zq9kZq9kZq9kZq9k»\nB=2" DB\_PASSWORD=«a\_b» <p>PIN=«1234»</p> PASSWORD=«abc»&USER=kim`,
	`https://kim:«p@w%2F»@a.test/?next=/b?access_token=«abc»&n=1#id_token=«def»`,
	`Loaded https://a.test/callback?code=«0123456789abcdef»&state=1.`,
	`[Reset](https://a.test/r?token=«a\_b»), [which shows http://a.test/#/x?api_key=«k»]`,
	`https://a.test/login?next=https%3A%2F%2Fkim%3A«pw1»%40b.test%2F%3Ftoken%3D«abc»%26n%3D1&m=2`,
	`/a?u=%252Fb%253Fsig%253D«abc»%2526n%253D1`,
	`<a href="/a?n=1&amp;token=«abc»&amp;m=2">`,
	`"https:\/\/kim:«pw»@a.test\/?n=1\u0026token=«abc»\u0026m=2"`,
	`https://a.test/a;jsessionid=«A1B2» https://a.test/?X-Amz-Signature=«0f3a»…`,
	`postgres://app:«s3cret»@db:5432/shop https://«0123456789abcdef0123456789»@git.test/a.git`,
	`Card «4242 4242 4242 »4242 «5555 5555 5555 »4444 12/30 <td id="n">«424242424242»4242`,
	`«37828224631»0005, «3782 822463 1»0005, «5555-5555-5555-»4444. Order paid with «411111111111»1111`,
	"«4242\u00a04242\u00a04242\u00a0»4242 and \"a\\n«601111111111»1117\"",
	`sent Bearer «abcdefgh12» and «eyJhbGciOiJI.eyJzdWIiOiIx.c2ln». Basic «YW5uOmh1bnRlcjI=»`,
	"sent Bearer   «abcdefgh12» and Basic\t«YW5uOmh1bnRlcjI=»",
	"gh" + "p_«" + strings.Repeat("aB3", 12) + "» AK" + "IA«ABCDEFGH23456723» sk" + "-«" + strings.Repeat("aB3", 16) + "» xo" + "xb-«12-34-abcdefghijklmnop»",
	"> -----BEGIN RSA " + KeyLabel + "-----\n> «" + keyLine + "»\n> «" + keyLine + "»\n> «Ab==»\n> -----END RSA " + KeyLabel + "-----\n> After",
	`"-----BEGIN ` + KeyLabel + `-----\n«` + keyLine + `»\n«` + keyLine[:30] + `»…" (1700 characters)`,
}

var harmless = []string{
	"DB_PASSWORD=\nAPI_KEY=your_key TOKEN=${TOKEN} SECRET=<secret> TOKEN=get_token() USE_TOKEN=true SORT_KEY=name MAX_TOKENS=5 \"PASSWORD=\" + pw",
	`https://a.test/?code=US&key=7&author=kim&shipping=fast&pageToken=abc123&token=&auth=true`,
	`https://a.test/orders/4242424242424242 https://4242424242424242.a.test/ git@a.test:kim/a.git ssh://git@a.test:22/a http://a.test:80/@kim`,
	"curl https://api.test/?api_key=YOUR_API_KEY&token=$TOKEN&secret={secret}&sig=<sig>&password=${pw} postgres://user:password@localhost",
	`fetch("/a?token=" + token)`,
	`Order 4242424242424242, "orderId":"4111111111111111", tracking no. 5555555555554444, 4242424242424241`,
	`1767031345123 1767031345123456 20261229180225 0.4242424242424242 4242424242424242.5 DE12 4242 4242 4242 4242 90`,
	`9fceb02d0ae598e95dc970b74767f19372d61af8 4242424242424242abcdef 42424242-4242-4242-4242-424242424242`,
	`Bearer authentication, Basic information, Basic Plan, Bearer YOUR_ACCESS_TOKEN, Authorization: Bearer <token>`,
	`sk-learn-is-a-library-for-machine-learning npm_config_registry_and_other_settings ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx`,
	"token = get_token()\npassword: string\n-  secret = load(path)\n+  connect(password=password, token=self.token)\nif (token == other) {}",
	"token = this.oauth2.token\nsecret = response.data.currentAccessValue\ncard_number:",
	`mutation($password: String!) { login(password: $password) }`,
	`{"token_type":"bearer","max_tokens":5,"code":"E_LONG_AND_PLAIN_TO_SEE","password":"","token":null,"label":"Password:","n":1}`,
	`SyntaxError: Unexpected token: } and Invalid token: it has expired; usage: login <password> now`,
	`type = shown ? "password" : "text"; fetch(url, {credentials: "include"})`,
	"The file starts with -----BEGIN " + KeyLabel + "----- and ends with -----END " + KeyLabel + "-----.",
}

var named = []string{
	`user%5Bpassword_confirmation%5D=«a+b»&user%5Bname%5D=Kim&card[number]=«1234»&card[cvc]=«123»`,
	`card%5Bnumber%5D=«1234+5678+9012+»3456`,
	`{"apiKey": "«a\"b»", "password": "«a\\»", "n": "1", "secret": "«cut sho»`,
	`{card: {owner: {number: "7"}, number: "«123456789012»3456", cvc: "«123»"}, number: "8"}`,
	`{"body":"{\"password\":\"«a\\\"b»\",\"n\":1}"}`,
	`{"query":"mutation { login(name: \"kim\", password: \"«two words»\") { token } }"}`,
	`login(password: """«a"b»""")`,
	`data=%7B%22password%22%3A%22«abc»%22%7D&n=1`,
	"<a><user>kim</user><w:Password Type=\"t\">«a b»</w:Password><token>\n  «abc»\n</token><secret><![CDATA[«a<b»]]></secret></a>",
	`<a href="/post.php?action=trash&amp;_wpnonce=«51b4d72017»&annonce=12"> {"nonce":"«2b0ac50d0f»"}`,
	`<login password="«abc»"/><input value="«abc»" type="hidden" name="csrf_token"><input name="q" value="bolts"><meta name="csrf-token" content="«abc»">`,
	"Content-Disposition: form-data; name=\"password\"\r\nContent-Type: text/plain\r\n\r\n«a b»\r\n--x\r\n; name=\"user\"\r\n\r\nkim",
	`[{"name":"theme","value":"«dark»","httpOnly":false},{"name":"password","value":"«a»"},{"name":"city","value":"Oslo"}]`,
	"Authorization: Token «abc»\nCookie: a=«1»; b=«2»\nX-Api-Key: «abc123»\npassword: «letmein»\nDB_PASSWORD=«abc»",
	`{"password":["«a»", "«b»"]} {"token" => "«c»"} headers["x-token"] = '«d»'`,
}

func TestShapesAreMaskedEverywhere(t *testing.T) {
	check(t, Prose, shapes...)
	check(t, Data, shapes...)
}

func TestHarmlessTextStays(t *testing.T) {
	check(t, Prose, harmless...)
	check(t, Data, harmless...)
}

func TestNamesCountOnlyInData(t *testing.T) {
	check(t, Data, named...)
	check(t, Prose, `const password = "example1"; {"token": "abc123"} <password>x</password> db.password=changeme1 PWD=/home/kim`)
}

func TestMaskedNumbersLeaveJSONValid(t *testing.T) {
	given, want := `{"pin": 1234,"n":4242424242424242,"b":"{\"cvc\":123}"}`, `{"pin": "***","n":"***4242","b":"{\"cvc\":\"***\"}"}`
	if got := Data(given); got != want {
		t.Errorf("got %s", got)
	}
}

func TestHeaders(t *testing.T) {
	for name, value := range map[string]string{
		"Cookie": "a=«1»; b=«x=y»; «bare»; «YQ==»", "set-cookie": "a=«1»; Path=/\nb=«2»\nc=; Max-Age=0", "Proxy-Authorization": "«Basic abc»", "X-CSRF-Token": "«abc»",
		"Referer": "https://a.test/?token=«abc»", "Access-Control-Allow-Credentials": "true",
	} {
		check(t, func(value string) string { return Header(name, value) }, value)
	}
}

func TestScripts(t *testing.T) {
	check(t, Script,
		`document.querySelector('#p').value = '«hunter»'; document.querySelector('#go').click(); alert("done")`,
		`login("«kim»", "«hunter»") button "Sign in"`,
		`localStorage.setItem('token', '«abc»'); const pw = '«cut sho»…`,
		`document.execCommand('insertText', false, '«hunter»')`,
		`fetch("https://a.test/?token=«abc»", {body: JSON.stringify({password: "«abc»"})})`,
		`document.title + " of " + location.host`,
	)
}

func TestMarks(t *testing.T) {
	text := "code " + Mark("123") + ", number " + Mark("1234 5678 9012 3456") + ", stray " + markStart + "stays"
	if got, plain := Prose(text), Unmark(text); got != "code ***, number ***3456, stray stays" || plain != "code 123, number 1234 5678 9012 3456, stray stays" {
		t.Errorf("masked it is %q, and unmarked %q", got, plain)
	}
	check(t, func(text string) string { return Prose(MarkAttributes(text)) }, `<input autocomplete="cc-csc" value="«123»"><code>password = "abc1"</code>`)
	if lines := strings.Split(MarkKeys("-----BEGIN "+KeyLabel+"-----\n"+keyLine), "\n"); Prose(lines[1]) != Masked {
		t.Errorf("a key's line by itself is %q", Prose(lines[1]))
	}
}

func asJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func TestPlantedSecretsNeverSurvive(t *testing.T) {
	forms := []string{
		`{"NAME":"VALUE"}`, `{NAME: 'VALUE'}`, `a=1&NAME=VALUE&b=2`, `https://a.test/?NAME=VALUE#top`, `https://kim:VALUE@a.test/`, `<NAME>VALUE</NAME>`,
		"form-data; name=\"NAME\"\r\n\r\nVALUE\r\n--", `f(NAME: "VALUE")`, `<input name="NAME" value="VALUE">`, `Bearer VALUE`,
	}
	escapes := []func(string) string{asJSON, url.PathEscape, html.EscapeString}
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`Zq[0-9][a-zA-Z0-9_.+/-]{4,30}Qz`).Draw(t, "secret")
		form := rapid.SampledFrom(forms).Draw(t, "form")
		if strings.Contains(form, "@") {
			secret = strings.ReplaceAll(secret, "/", "%2F")
		}
		name := rapid.SampledFrom([]string{"password", "refreshToken", "client_secret", "X-Api-Key"}).Draw(t, "name")
		text := strings.NewReplacer("NAME", name, "VALUE", secret).Replace(form)
		for _, escape := range rapid.SliceOfN(rapid.SampledFrom(escapes), 0, 3).Draw(t, "escapes") {
			text = escape(text)
		}
		around := rapid.SampledFrom(harmless)
		before, after := around.Draw(t, "before")+"\n", "\n"+around.Draw(t, "after")
		got := Data(before + text + after)
		if strings.Contains(got, "Zq") || strings.Contains(got, "Qz") || !strings.HasPrefix(got, before) || !strings.HasSuffix(got, after) {
			t.Fatalf("%s became %s", text, got)
		}
		if inner := got[len(before) : len(got)-len(after)]; json.Valid([]byte(text)) && !json.Valid([]byte(inner)) {
			t.Fatalf("%s became %s, which is no JSON", text, inner)
		}
	})
}

func TestASecretInPartsNeverSurvivesTheMarkupBetweenThem(t *testing.T) {
	forms := []string{"Bearer VALUE ok", "Set DB_PASSWORD=VALUE ok", "https://kim:VALUE@a.test/ ok", "https://a.test/?token=VALUE ok"}
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[QZ]{4,12}7[QZ]{4,12}`).Draw(t, "secret")
		text := strings.Replace(rapid.SampledFrom(forms).Draw(t, "form"), "VALUE", secret, 1)
		var parts []string
		for rest := text; rest != ""; {
			size := rapid.IntRange(1, len(rest)).Draw(t, "size")
			parts, rest = append(parts, rest[:size]), rest[size:]
		}
		for i, marked := range MarkAcross(parts) {
			parts[i] = marked
		}
		if got := Unmark(strings.Join(parts, "")); got != text {
			t.Fatalf("%q became %q", text, got)
		}
		if got := Prose(strings.Join(parts, " [x] ")); strings.ContainsAny(got, "QZ7") {
			t.Fatalf("%q became %q", parts, got)
		}
	})
}

var fragments = []string{
	"password", "token", "cookie", "Authorization", "card", "number", "name", "value", "code", "Bearer ", "Basic ", "4242", "4242424242424242", "abc123", "x",
	"=", ":", ": ", "=>", `"`, "'", `"""`, `\`, `\"`, `\n`, "%3D", "%22", "%", "&", "&amp;", "?", "#", "://", "@", "/", " ", "\n",
	"\r\n", ",", ";", ".", "-", "…", "é", "\xff",
	"{", "}", "[", "]", "(", ")", "<", ">", "</", "<![CDATA[", "; name=", "eyJhbGciOiJI.", "-----BEGIN " + KeyLabel + "-----", keyLine,
	markStart, markEnd, Masked,
}

func TestAnyTextKeepsItsLinesAndIsMaskedOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 40).Draw(t, "parts"), "")
		for _, mask := range []func(string) string{Prose, Data} {
			got := mask(text)
			if strings.Count(got, "\n") != strings.Count(text, "\n") || mask(got) != got {
				t.Fatalf("%q became %q, and then %q", text, got, mask(got))
			}
		}
		Script(text)
		if marked := MarkAttributes(MarkKeys(text)); Unmark(marked) != Unmark(text) {
			t.Fatalf("%q is marked as %q", text, marked)
		}
		offset := rapid.IntRange(0, len(text)).Draw(t, "offset")
		if from, to := Around(text, offset); from > offset || to < offset || to > len(text) {
			t.Fatalf("around %d of %q lie %d and %d", offset, text, from, to)
		}
	})
}

func TestWordsAndNumbersAreUnchanged(t *testing.T) {
	word := rapid.OneOf(
		rapid.StringMatching(`[A-Za-z][a-z]{0,12}[.,]?`), rapid.StringMatching(`[0-9a-f]{40}`), rapid.StringMatching(`1[0-9]{9,18}`),
		rapid.StringMatching(`Order #[0-9]{16},`), rapid.SampledFrom([]string{"password", "token", "secret", "\n"}),
	)
	rapid.Check(t, func(t *rapid.T) {
		if text := strings.Join(rapid.SliceOf(word).Draw(t, "words"), " "); Prose(text) != text || Data(text) != text {
			t.Fatalf("%q became %q", text, Data(text))
		}
	})
}

func BenchmarkSnapshot(b *testing.B) {
	var page strings.Builder
	for i := 0; page.Len() < 200_000; i++ {
		fmt.Fprintf(&page, "  link \"Order %d\" [e%d] | Kim Lee | 2026-03-04 | $4.50 | button \"Edit\" [e%d]\n", 4000+i, 2*i, 2*i+1)
		fmt.Fprintf(&page, "> It ships in two days. See https://shop.test/help?topic=returns%%20%d for more: it is free.\n", i)
	}
	for name, mask := range map[string]func(string) string{"prose": Prose, "data": Data} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(page.Len()))
			for b.Loop() {
				mask(page.String())
			}
		})
	}
}
