package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"pi-browser/core/policy/vault"
	"pi-browser/core/wire"
)

func secretCommand() *cli.Command {
	return group("secret", "Keep passwords that an agent can enter on their sites, and never sees.",
		withExamples(command("set", "NAME SITE…", "Store a secret for those sites and their subdomains. It is asked for, or read from standard input.", 2, 100, setSecret),
			"secret set shop shop.example", "secret set dev localhost:3000 < password.txt"),
		command("list", "", "List the names and their sites.", 0, 0, listSecrets),
		command("remove", "NAME", "Delete a secret.", 1, 1, removeSecret),
	)
}

func setSecret(in invocation) (err error) {
	secret := vault.Secret{Name: in.Args().First()}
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
	err = in.home.ChangeSecrets(func(all []vault.Secret) ([]vault.Secret, error) {
		if i := vault.Index(all, secret.Name); i >= 0 {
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
	var typed []byte
	done := make(chan error, 1)
	go func() {
		var err error
		typed, err = term.ReadPassword(terminal)
		done <- err
	}()
	select {
	case <-in.ctx.Done():
		return "", cmp.Or(term.Restore(terminal, state), in.ctx.Err())
	case err := <-done:
		return string(typed), err
	}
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
		Secrets []vault.Secret `json:"secrets"`
	}{all})
	return nil
}

func removeSecret(in invocation) error {
	name := in.Args().First()
	err := in.home.ChangeSecrets(func(all []vault.Secret) ([]vault.Secret, error) {
		i := vault.Index(all, name)
		if i < 0 {
			return nil, wire.Errorf(wire.NotFound, "No secret has that name; `pi-browser secret list` has them.")
		}
		return slices.Delete(all, i, i+1), nil
	})
	if err == nil {
		in.print("Deleted "+name+".", struct{}{})
	}
	return err
}
