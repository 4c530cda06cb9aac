package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// loseAnswerTo has the debugger detach once, after the page has run a function of the probe and before its answer arrives.
func (s scene) loseAnswerTo(function string) {
	s.userDoes(`{
		const send = chrome.debugger.sendCommand;
		globalThis.answerLost = false;
		chrome.debugger.sendCommand = async (tab, method, params) => {
			const answer = await send(tab, method, params);
			if (answerLost || !params?.functionDeclaration?.includes("this.%s(")) return answer;
			answerLost = true;
			chrome.debugger.sendCommand = send;
			await chrome.debugger.detach({tabId: tab.tabId});
			throw new Error("Detached while handling command.");
		};
	}`, function)
}

func (s scene) wantAnswerLost() {
	s.Helper()
	if !rig.Chrome[bool](s.T, s.rig.Browser, "answerLost") {
		s.Fatal("the function was never called")
	}
}

func TestDoubtIsNeverSuccessOrARepeat(t *testing.T) {
	t.Parallel()
	scenarios{
		"a drop or a choice whose answer is lost": func(s scene) {
			rig.Check(s.T, os.WriteFile(filepath.Join(s.Dir, "a.txt"), []byte("abc"), 0o600))
			s.Open(`<div id=zone ondragover="return false" ondrop="log.push(event.dataTransfer.files[0].size); this.append('!'); return false">Drop</div>
				<select onchange="log.push(value)"><option>A<option>B</select><script>log = []</script>`)
			s.loseAnswerTo("dropStaged")
			s.Do("upload", args{"target": "#zone", "files": []string{"a.txt"}})
			s.wantAnswerLost()
			s.loseAnswerTo("selectOptions")
			s.fill("select", "B")
			s.wantAnswerLost()
			s.Sees("log", `[3,"B"]`)
		},
		"a wait for something to go": func(s scene) {
			s.Open(`<p id=p><button id=b>Save</button></p>`)
			save := s.Ref("Save")
			s.Behind(`b.textContent = "Saving…"`)
			for _, state := range []string{"hidden", "detached"} {
				s.Fails(wire.Timeout, "wait", brief(args{"target": save, "state": state}), `is visible, as button "Saving…"`)
			}
			s.Behind(`p.innerHTML = "<button>Save</button>"`)
			s.Fails(wire.Timeout, "wait", brief(args{"target": save, "state": "hidden"}))
			first := s.Tab.TabID
			s.Open("another tab")
			s.Fails(wire.StaleRef, "wait", args{"target": save, "state": "hidden"})
			s.Do("select_tab", args{"tabId": first})
			s.Behind(`p.replaceChildren()`)
			s.Do("wait", args{"target": save, "state": "hidden"})
		},
		"a wait for something that has not arrived yet": func(s scene) {
			s.Do("new_tab", args{"url": s.rig.Site.Page(`Loading <script src="/api?delay=1h"></script><p id=spinner>Busy</p>`), "waitUntil": "commit"})
			s.Fails(wire.Timeout, "wait", brief(args{"textGone": "Busy"}), "still loading")
			s.Fails(wire.Timeout, "wait", brief(args{"target": "#spinner", "state": "hidden"}), "still loading")
		},
		"a field that goes before it is set": func(s scene) {
			s.Open(`<input type=date id=d>`)
			s.userDoes(`{
				const send = chrome.debugger.sendCommand;
				chrome.debugger.sendCommand = async (tab, method, params) => {
					if (params?.functionDeclaration?.includes("this.setValue(")) {
						chrome.debugger.sendCommand = send;
						await send(tab, "Runtime.evaluate", {expression: "d.remove()"});
					}
					return send(tab, method, params);
				};
			}`)
			s.Fails(wire.NotActionable, "fill", args{"target": "#d", "text": "2031-03-04"}, "left the page")
		},
	}.runIn(t, rig.WithExtension(t, chromium.Options{}))
}
