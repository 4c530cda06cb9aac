package cli

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"pi-browser/core/policy/vault"
	"pi-browser/core/wire"
)

func secretCommand() *cli.Command {
	return group("secret", "Keep passwords that an agent can enter on their sites, and never sees.",
		withExamples(command("set", "NAME SITE…", "Store a secret for those sites and their subdomains. It is asked for, or read from standard input.",
			2, 100, setSecret), "secret set shop shop.example", "secret set dev localhost:3000 < password.txt"),
		command("list", "", "List the names and their sites.", 0, 0, listSecrets),
		command("remove", "NAME", "Delete a secret.", 1, 1, removeSecret),
	)
}

func indexOfSecret(all []wire.NamedSecret, name string) int {
	return slices.IndexFunc(all, func(s wire.NamedSecret) bool { return s.Name == name })
}

func setSecret(in invocation) (err error) {
	secret := wire.NamedSecret{Name: in.Args().First()}
	if err := vault.CheckName(secret.Name); err != nil {
		return usagef("%v", err)
	}
	for _, given := range in.Args().Tail() {
		site, err := vault.ParseSite(given)
		if err != nil {
			return usagef("%v", err)
		}
		secret.Sites = append(secret.Sites, site)
	}
	if secret.Value, err = readSecret(in); err != nil {
		return err
	}
	if err := vault.CheckValue(secret.Value); err != nil {
		return usagef("%v", err)
	}
	done := "Stored"
	err = in.home.ChangeSecrets(func(all []wire.NamedSecret) ([]wire.NamedSecret, error) {
		if i := indexOfSecret(all, secret.Name); i >= 0 {
			all, done = slices.Delete(all, i, i+1), "Replaced"
		}
		return append(all, secret), nil
	})
	if err != nil {
		return err
	}
	secret.Value = ""
	in.print(fmt.Sprintf("%s %s, for %s. An agent enters it with fill and fromSecret.", done, secret.Name, strings.Join(secret.Sites, ", ")), secret)
	return nil
}

func readSecret(in invocation) (string, error) {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		text, err := readText(in.ctx, standardInput, 8*vault.MaxValue)
		return strings.TrimRight(text, "\r\n"), err
	}
	fmt.Fprint(os.Stderr, "The secret (it is not shown): ")
	defer fmt.Fprintln(os.Stderr)
	typed, err := interruptible(in.ctx, func() ([]byte, error) { return term.ReadPassword(terminal) })
	if in.ctx.Err() != nil {
		return "", cmp.Or(term.Restore(terminal, state), in.ctx.Err())
	}
	return string(typed), err
}

func listSecrets(in invocation) error {
	all, err := in.home.Secrets()
	if err != nil {
		return err
	}
	var lines []string
	for i, s := range all {
		all[i].Value, lines = "", append(lines, s.Name+": "+strings.Join(s.Sites, ", "))
	}
	in.print(cmp.Or(strings.Join(lines, "\n"), "No secret is stored."), struct {
		Secrets []wire.NamedSecret `json:"secrets"`
	}{all})
	return nil
}

func removeSecret(in invocation) error {
	name := in.Args().First()
	err := in.home.ChangeSecrets(func(all []wire.NamedSecret) ([]wire.NamedSecret, error) {
		i := indexOfSecret(all, name)
		if i < 0 {
			return nil, wire.Errorf(wire.NotFound, "No secret has that name; `pi-browser secret list` has them.")
		}
		return slices.Delete(all, i, i+1), nil
	})
	if err != nil {
		return err
	}
	in.print("Deleted "+name+".", struct{}{})
	return nil
}

const fromEnv = "from-env"

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// withheld is the reply to filling in a variable's value, without any text of the page or the call.
// To blank the value out would not do: pages show it cut, spaced, encoded or in capitals.
func withheld(reply wire.Reply, variable string) wire.Reply {
	if !reply.OK {
		cause, _, _ := strings.Cut(reply.Error.Message, "\n")
		cause = quoted.ReplaceAllString(strings.TrimRight(cause, ".:"), `"…"`)
		failure := wire.Error{Code: reply.Error.Code, Held: reply.Error.Held}
		if failure.ID != "" { // the reply to confirming it must be withheld too
			failure.Message = strings.Replace(cause, "confirm "+failure.ID, fmt.Sprintf("confirm %s --%s %s", failure.ID, fromEnv, variable), 1) + "."
		} else {
			failure.Message = fmt.Sprintf("%s. Text is left out, as it could show %s; a snapshot has the page.", cause, variable)
		}
		failure.Question = ""
		return wire.Failure(&failure)
	}
	var data struct {
		Fields []struct {
			AsWanted bool `json:"asWanted"`
		} `json:"fields"`
	}
	holds := "The field does not hold it as given: the page changed it, or moved on."
	if wire.ParseJSON(reply.Data, &data) == nil && len(data.Fields) == 1 && data.Fields[0].AsWanted {
		holds = "The field holds it."
	}
	text := fmt.Sprintf("Filled from %s. %s What followed is left out, as it could show the value.", variable, holds)
	return wire.Reply{OK: true, Text: text, Data: wire.JSON(data)}
}
