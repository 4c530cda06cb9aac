package home

import (
	"errors"
	"fmt"

	"github.com/gofrs/flock"

	"pi-browser/core/policy/vault"
	"pi-browser/core/wire"
)

// SecretsFile holds the secrets that the user has named.
const SecretsFile = "named-secrets.json"

const secretsVersion = 1

type storedSecrets struct {
	Version int            `json:"version"`
	Secrets []vault.Secret `json:"secrets"`
}

// Secrets returns the named secrets. A damaged file is an error, since nothing could rebuild it.
func (h Home) Secrets() ([]vault.Secret, error) {
	var stored storedSecrets
	_, err := h.load(SecretsFile, secretsVersion, &stored)
	if errors.Is(err, errDamaged) { // the parser's own words could quote a value
		err = fmt.Errorf("%s %w; mend or delete it", h.Path(SecretsFile), errDamaged)
	}
	return stored.Secrets, err
}

// ChangeSecrets stores what change makes of the named secrets, unless it fails.
func (h Home) ChangeSecrets(change func([]vault.Secret) ([]vault.Secret, error)) error {
	lock := flock.New(h.Path("named-secrets.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	secrets, err := h.Secrets()
	if err == nil {
		secrets, err = change(secrets)
	}
	if err != nil {
		return err
	}
	return WriteFile(h.Path(SecretsFile), wire.JSON(storedSecrets{secretsVersion, secrets}))
}
