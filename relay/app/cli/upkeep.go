package cli

import (
	"github.com/urfave/cli/v2"

	"pi-browser/relay/app/daemon"
)

func upkeepCommands() []*cli.Command {
	return append([]*cli.Command{
		command("setup", "", "Write the paired extension, and say how to load it.", 0, 0, setup),
		command("pair", "", "Print the code that pairs an extension from a store, or an unpaired one.", 0, 0, pair),
		command("doctor", "", "Check each link from this program to a tab.", 0, 0, doctor),
		command("serve", "", "Run the relay in the foreground.", 0, 0, func(in invocation) error { return daemon.Serve(in.ctx, in.home) }),
		daemonCommand(),
		command("uninstall", "", "List what pi-browser has stored. With --force, end every session, stop the relay and delete that.", 0, 0, connected(uninstall)),
		completionCommand(),
	}, browserCommands()...)
}
