package relay

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/home"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestRacingClientsStartOneRelayPerHome(t *testing.T) {
	t.Parallel()
	homes := []*rig.Home{rig.NewHome(t), rig.NewHome(t)}
	var results [2][10]rig.Result
	var clients sync.WaitGroup
	for i, h := range homes {
		for j := range results[i] {
			clients.Go(func() { results[i][j] = h.Run(t, "daemon", "start") })
		}
	}
	clients.Wait()
	for i, h := range homes {
		relays := processes(h, "serve")
		if len(relays) != 1 {
			t.Fatalf("relays: %v", relays)
		}
		for pid := range relays {
			for _, result := range results[i] {
				expect(t, result, 0, fmt.Sprintf("(pid %d)", pid))
			}
		}
	}
	if first, second := pairingOf(t, homes[0]), pairingOf(t, homes[1]); first.Port == second.Port || first.Secret == second.Secret {
		t.Fatal("two homes share a port or a secret")
	}
	expect(t, homes[0].Run(t, "daemon", "stop"), 0)
	if daemon.Alive(homes[0].Home) || len(processes(homes[1], "serve")) != 1 {
		t.Fatal("stopping one home's relay should stop that one alone")
	}
}

func TestDaemonCommands(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	expect(t, h.Run(t, "daemon", "status", "--json"), 0, `"running":false`)
	expect(t, h.Run(t, "daemon", "stop"), 0, "not running")
	if found := processes(h, ""); len(found) != 0 {
		t.Fatalf("asking started %v", found)
	}
	first := startRelay(t, h)
	expect(t, h.Run(t, "daemon", "status"), 0, fmt.Sprintf("127.0.0.1:%d (pid %d)", first.Port, first.PID))
	second := rig.JSON[daemon.Info](t, h, "daemon", "restart")
	if second.PID == first.PID || second.Port != first.Port || processes(h, "serve")[second.PID] == "" {
		t.Fatalf("%+v became %+v", first, second)
	}
	expect(t, h.Run(t, "daemon", "stop"), 0)
	if _, err := net.Dial("tcp", pairingOf(t, h).Address()); err == nil {
		t.Fatal("the port still answers")
	}
	testbrowser.Eventually(t, "both relays to exit", func() bool { return len(processes(h, "")) == 0 })
}

func TestServeRunsInTheForeground(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	serve := h.Command(t, "serve")
	log, err := serve.StderrPipe()
	rig.Check(t, err, serve.Start())
	if line, _ := bufio.NewReader(log).ReadString('\n'); !strings.Contains(line, "listening on "+pairingOf(t, h).Address()) {
		t.Fatal(line)
	}
	if pid := startRelay(t, h).PID; pid != serve.Process.Pid {
		t.Fatalf("clients use pid %d", pid)
	}
	expect(t, h.Run(t, "serve"), 1, "already running")
	rig.Check(t, serve.Process.Signal(syscall.SIGTERM), serve.Wait())
}

func TestTakenPortIsNamed(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	pairing := pairingOf(t, h)
	squat(t, pairing, http.NotFoundHandler())
	for _, command := range []string{"daemon start", "serve", "call tabs", "doctor"} {
		expect(t, h.Run(t, strings.Fields(command)...), 1, fmt.Sprintf("port %d is in use", pairing.Port), "PI_BROWSER_PORT")
	}
}

func TestHomesGivenOnePortDoNotShareARelay(t *testing.T) {
	t.Parallel()
	first, second := rig.NewHome(t), rig.NewHome(t)
	relay := startRelay(t, first)
	expect(t, rig.Finish(t, withEnv(second.Command(t, "setup"), fmt.Sprint("PI_BROWSER_PORT=", relay.Port))), 0)
	expect(t, second.Run(t, "daemon", "restart"), 1, "is in use")
	if startRelay(t, first) != relay {
		t.Fatal("the other home's relay was disturbed")
	}
}

func TestUnreadableHomeFilesAreNamedAndKept(t *testing.T) {
	t.Parallel()
	const secret = `"secret":"0123456789abcdef0123456789abcdef"`
	for _, c := range []struct{ file, content, want string }{
		{home.PairingFile, "", "is damaged"},
		{home.PairingFile, `{"version":1,` + secret, "is damaged"},
		{home.PairingFile, `{"version":1,"port":99999,` + secret + "}", "lacks its port or secret"},
		{home.PairingFile, `{"version":2,"port":{},` + secret + "}", "newer pi-browser"},
		{"browsers.json", `{"version":2,"browsers":[`, "newer pi-browser"},
		{"browsers.json", `{"version":2}`, "newer pi-browser"},
	} {
		h := rig.NewHome(t)
		rig.Check(t, os.MkdirAll(string(h.Home), 0o700), os.WriteFile(h.Path(c.file), []byte(c.content), 0o600))
		h.Run(t, "setup")
		for _, command := range []string{"call tabs", "doctor", "daemon start"} {
			if result := expect(t, h.Run(t, strings.Fields(command)...), 1, h.Path(c.file), c.want); strings.Contains(result.Stdout+result.Stderr, "0123456789abcdef") {
				t.Errorf("%s shows the secret", command)
			}
		}
		if got := rig.Read(t, h.Path(c.file)); got != c.content {
			t.Errorf("%s became %s", c.content, got)
		}
	}
}

func TestRecordWithNullsIsAnEmptyRecord(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	pairingOf(t, h)
	rig.Check(t, os.WriteFile(h.Path("browsers.json"), []byte(`{"version":1,"browsers":null,"sessions":null}`), 0o600))
	startRelay(t, h)
	joinAsBrowser(t, h, wire.Identity{BrowserID: "mock", Session: "s"})
}

// The message for a damaged pairing says to delete it, which must work while its relay runs.
func TestRelayGivesWayWhenItsPairingIsDeleted(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	old := startRelay(t, h)
	rig.Check(t, os.Remove(h.Path(home.PairingFile)))
	if fresh := startRelay(t, h); fresh.PID == old.PID || fresh.Port != pairingOf(t, h).Port {
		t.Fatalf("%+v became %+v", old, fresh)
	}
	testbrowser.Eventually(t, "the old relay to exit", func() bool { return len(processes(h, "serve")) == 1 })
}
