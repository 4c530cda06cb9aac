package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"pi-browser/core/call"
	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
	"pi-browser/relay/files"
)

const routineTool = "routine"

func routineCommand() *cli.Command {
	overwrite := &cli.BoolFlag{Name: "overwrite", Usage: argumentNotes["overwrite"]}
	save := withFlags(command("save", "FILE", "Save what this session has just done.", 1, 1, connected(saveRoutine)),
		repeatable("input", "`NAME=VALUE` Make an input of what you typed, picked or found a row by"),
		&cli.StringFlag{Name: "from", Usage: "`N` Leave out the steps before this one"}, overwrite)
	run := withFlags(command("run", "FILE", "Run one, or run it for each row of a CSV file.", 1, 1, connected(runRoutine)),
		repeatable("input", "`NAME=VALUE` An input"),
		repeatable("input-env", "`NAME=VAR` An input, such as a password, from this environment variable"),
		&cli.StringFlag{Name: "from", Usage: "`N` Go on from this step, in the tab of the run that stopped"},
		&cli.BoolFlag{Name: "keep-tabs", Usage: "Leave its tabs open, also if it ends right"},
		&cli.StringFlag{Name: "timeout-ms", Aliases: []string{"timeout"}, Usage: "`N` How long each step waits; 20 s unless given"})
	run.Description = "A run that ends right closes the tabs, and any browser, that it opened. One that stops leaves them, to be mended."
	export := withFlags(command("export", "FILE TO", "Write one as a Playwright test.", 2, 2, connected(exportRoutine)), overwrite)
	return group(routineTool, "Save an errand as a file, and run it again with no model.",
		withExamples(save, "routine save refund.json --input customer=Kim"),
		withExamples(withFlags(run, eachFlags()...), "routine run refund.json --input customer=Bob --input-env password=SHOP_PASSWORD",
			"routine run refund.json --each refunds.csv", "routine run refund.json --each refunds.csv --parallel 4 --launch --state login.json"),
		withExamples(export, "routine export refund.json refund.spec.ts"))
}

func repeatable(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage + ". Can be repeated", KeepSpace: true}
}

// routineArguments returns a call's action, and the arguments that flags give as they are.
func (c caller) routineArguments(action string) arguments {
	args := arguments{"action": wire.JSON(action)}
	for _, name := range []string{"from", "timeoutMs", "overwrite"} {
		if flag := namesOf(name)[0]; c.IsSet(flag) {
			args[name] = encode(property(findTool(routineTool), name), fmt.Sprint(c.Value(flag)))
		}
	}
	return args
}

func saveRoutine(c caller) error {
	values, err := c.readInputs()
	if err != nil {
		return err
	}
	args := c.routineArguments("save")
	args["path"], args["inputs"] = wire.JSON(c.Args().First()), wire.JSON(values)
	return c.do(routineTool, wire.JSON(args))
}

func exportRoutine(c caller) error {
	r, err := c.readRoutine()
	if err != nil {
		return err
	}
	args := c.routineArguments("export")
	args["routine"], args["path"], args["to"] = wire.JSON(r), wire.JSON(c.Args().First()), wire.JSON(c.Args().Get(1))
	return c.do(routineTool, wire.JSON(args))
}

func (c caller) readRoutine() (*routine.Routine, error) {
	text, err := readText(c.ctx, c.Args().First(), routine.MaxFile)
	if err != nil {
		return nil, err
	}
	return routine.Parse([]byte(text))
}

// readInputs reads --input and --input-env. No error repeats a value, which could be a secret.
func (c caller) readInputs() (routine.Values, error) {
	values := routine.Values{}
	for _, flag := range []string{"input", "input-env"} {
		for _, given := range c.StringSlice(flag) {
			name, value, found := strings.Cut(given, "=")
			if !found || routine.CheckName(name) != nil {
				return nil, usagef("--%s takes NAME=%s. A name has letters, digits, _ and -", flag, wording.Either(flag == "input", "VALUE", "VAR"))
			}
			if flag == "input-env" {
				value = os.Getenv(value)
			}
			switch _, twice := values[name]; {
			case twice:
				return nil, usagef("the input %s is given twice", name)
			case flag == "input-env" && value == "":
				return nil, usagef("the variable for %s is not set, or is empty. Give its name without $, and export it", name)
			case !utf8.ValidString(value):
				return nil, usagef("the input %s is not valid UTF-8. Set the terminal to UTF-8", name)
			}
			values[name] = value
		}
	}
	return values, nil
}

// checkRun fails for inputs that a run from that step would be refused for.
func checkRun(r *routine.Routine, values routine.Values, from int) error {
	if err := r.Check(values); err != nil {
		return err
	}
	if from > len(r.Steps)+1 {
		return wire.Errorf(wire.InvalidArgument, "--from is %d, but the routine's last step is %d.", from, len(r.Steps))
	}
	for _, s := range r.Steps[from-1:] {
		request, _ := call.Parse(s.Tool, s.Args) // it has been checked
		for _, template := range request.Tool.Schema().Texts(request.Args)[schema.Source] {
			name := strings.Trim(template, "{}") // only an input can name a file
			_, err := os.Stat(files.ExpandHome(values[name], files.UserHome()))
			if failed, ok := errors.AsType[*fs.PathError](err); ok {
				return wire.Errorf(wire.NotFound, "Nothing was done, since the input %s names %s: %v.", name, quote.String(values[name], 200), failed.Err)
			}
		}
	}
	return nil
}

func runRoutine(c caller) error {
	if err := c.checkRunFlags(); err != nil {
		return err
	}
	values, err := c.readInputs()
	if err != nil {
		return err
	}
	r, err := c.readRoutine()
	if err != nil {
		return err
	}
	args := c.routineArguments("run")
	args["routine"] = wire.JSON(r)
	if _, _, err := tools.Check(routineTool, wire.JSON(args)); err != nil {
		return err
	}
	if c.IsSet("each") {
		return runEach(c, r, values, args)
	}
	from := 1
	_ = wire.ParseJSON(args["from"], &from) // it has been checked
	if err := checkRun(r, values, from); err != nil {
		return err
	}
	args["inputs"] = wire.JSON(values)
	return c.report(c.runOnce(wire.JSON(args), from == 1 && !c.Bool("keep-tabs")))
}

// runOnce runs a routine in the session. With tidy, a run that ends right leaves nothing open.
func (c caller) runOnce(args wire.RawJSON, tidy bool) wire.Reply {
	progress := startProgress()
	defer progress.stop()
	w := &worker{caller: c, progress: progress}
	if err := w.takeTurn(c.ctx); err != nil {
		return wire.Failure(err)
	}
	defer w.unlock()
	if err := w.Prepare(c.ctx); err != nil {
		w.Close()
		return wire.Failure(err)
	}
	reply := w.prepared().call(w.withProgress(c.ctx), routineTool, args)
	if !reply.OK && reply.Tab != nil && !reply.Failed(wire.ConfirmationRequired) {
		reply.Text += "\nIts tab stays open for routine run --from, with the same inputs, until pi-browser close."
	}
	if !reply.OK || !tidy {
		return reply
	}
	var result routine.Result
	_ = wire.ParseJSON(reply.Data, &result) // without one, no tab is known to close
	if closed := w.closeTabs(context.WithoutCancel(c.ctx), result.Tabs); closed > 0 {
		reply.Text += fmt.Sprintf("\nClosed the run's %s. To go on there, give --keep-tabs.", wording.Count(closed, "tab"))
	}
	w.Close()
	return reply
}
