package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"pi-browser/relay/app/client"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/home"
)

func daemonCommand() *cli.Command {
	return group("daemon", "Control the relay, which any client starts when it needs it.",
		command("status", "", "Say whether it is running.", 0, 0, daemonStatus),
		command("start", "", "Start it unless it is running.", 0, 0, daemonStart),
		command("stop", "", "Stop it.", 0, 0, daemonStop),
		command("restart", "", "Stop it and start it again.", 0, 0, daemonRestart),
	)
}

// relayState is what the daemon commands print.
type relayState struct {
	Running bool `json:"running"`
	*daemon.Info
	PairingFile string `json:"pairingFile"`
}

func (in invocation) printRelay(info *daemon.Info) {
	text := "The relay is not running. Any command that needs it starts it."
	if info != nil {
		text = fmt.Sprintf("The relay %s is running on 127.0.0.1:%d (pid %d).", info.Version, info.Port, info.PID)
	}
	in.print(text, relayState{info != nil, info, in.home.Path(home.PairingFile)})
}

func daemonStatus(in invocation) error {
	return in.describeRelay(daemon.Dial(in.ctx, in.home))
}

func daemonStart(in invocation) error {
	return in.describeRelay(daemon.Connect(in.ctx, in.home))
}

func (in invocation) describeRelay(c *client.Client, err error) error {
	if err != nil {
		return err
	}
	if c == nil {
		in.printRelay(nil)
		return nil
	}
	defer c.Close()
	if mismatch := daemon.Mismatch(c.Relay); mismatch != nil {
		fmt.Fprintln(os.Stderr, mismatch)
	}
	info, err := daemon.Describe(in.ctx, c)
	if err == nil {
		in.printRelay(&info)
	}
	return err
}

func daemonStop(in invocation) error {
	_, err := daemon.Stop(in.ctx, in.home)
	if err == nil {
		in.printRelay(nil)
	}
	return err
}

func daemonRestart(in invocation) error {
	if _, err := daemon.Stop(in.ctx, in.home); err != nil {
		return err
	}
	return daemonStart(in)
}
