package home

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"strconv"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

// PairingFile is the name of the file with the port and the secret, in the home and in the unpacked extension.
const PairingFile = "pairing.json"

const pairingVersion = 1

type storedPairing struct {
	Version int `json:"version"`
	link.Pairing
}

// Pairing returns the home's pairing, and makes one on first use.
func (h Home) Pairing() (link.Pairing, error) {
	if pairing, found, err := h.loadPairing(); found || err != nil {
		return pairing, err
	}
	unlock, err := h.Lock(context.Background(), "pairing.lock")
	if err != nil {
		return link.Pairing{}, err
	}
	defer unlock()
	if pairing, found, err := h.loadPairing(); found || err != nil {
		return pairing, err
	}
	port, err := choosePort()
	if err != nil {
		return link.Pairing{}, err
	}
	pairing := link.Pairing{Port: port, Secret: rand.Text() + rand.Text()}
	// A new secret must neither open the disk of a browser on another machine, nor leave its forwarded port.
	if earlier := h.remotePort(); earlier != 0 {
		pairing.Port, pairing.Remote = earlier, true
	}
	return pairing, h.SavePairing(pairing)
}

func (h Home) loadPairing() (link.Pairing, bool, error) {
	var stored storedPairing
	found, err := h.load(PairingFile, pairingVersion, &stored)
	if found && err == nil && (!usable(stored.Port) || len(stored.Secret) < 32) {
		err = fmt.Errorf("%s lacks its port or secret; delete it and run `pi-browser setup`", h.Path(PairingFile))
	}
	return stored.Pairing, found, err
}

// HasPairing reports whether the folder holds a pairing that can be used. Unlike Pairing it makes none.
func (h Home) HasPairing() bool {
	_, found, err := h.loadPairing()
	return found && err == nil
}

// Abandoned reports whether the home's pairing has been deleted, or replaced by another than this.
func (h Home) Abandoned(pairing link.Pairing) bool {
	current, _, err := h.loadPairing()
	return err == nil && current != pairing
}

// SavePairing replaces the home's pairing.
func (h Home) SavePairing(pairing link.Pairing) error {
	remotePort := 0
	if pairing.Remote {
		remotePort = pairing.Port
	}
	if remotePort != h.remotePort() {
		if err := WriteFile(h.Path(formatFile), wire.JSON(storedFormat{formatVersion, remotePort})); err != nil {
			return err
		}
	}
	return WriteFile(h.Path(PairingFile), wire.JSON(storedPairing{pairingVersion, pairing}))
}

// remotePort returns the forwarded port of a home whose browser is on another machine, or else 0.
func (h Home) remotePort() int {
	var stored storedFormat
	if _, err := h.load(formatFile, formatVersion, &stored); err != nil || !usable(stored.RemotePort) {
		return 0
	}
	return stored.RemotePort
}

// WantedPort returns the port in PI_BROWSER_PORT, or 0 if that is not set.
func WantedPort() (int, error) {
	text := os.Getenv("PI_BROWSER_PORT")
	if text == "" {
		return 0, nil
	}
	port, err := strconv.Atoi(text)
	if err != nil || !usable(port) {
		return 0, fmt.Errorf("PI_BROWSER_PORT must be a number from 1024 to 65535, not %q", text)
	}
	return port, nil
}

func usable(port int) bool { return port >= 1024 && port <= 65535 }

// choosePort returns the wanted port, or a free one below those that systems give to outgoing connections, which could take it while the relay is down.
func choosePort() (int, error) {
	if port, err := WantedPort(); port != 0 || err != nil {
		return port, err
	}
	for range 100 {
		port := 20000 + mathrand.IntN(12000)
		if listener, err := net.Listen("tcp", link.Pairing{Port: port}.Address()); err == nil {
			return port, listener.Close()
		}
	}
	return 0, errors.New("found no free port on 127.0.0.1; name one in PI_BROWSER_PORT")
}

// SecretsFile holds the secrets that the user has named.
const SecretsFile = "named-secrets.json"

const secretsVersion = 1

type storedSecrets struct {
	Version int                `json:"version"`
	Secrets []wire.NamedSecret `json:"secrets"`
}

// Secrets returns the named secrets. A damaged file is an error, since nothing could rebuild it.
func (h Home) Secrets() ([]wire.NamedSecret, error) {
	var stored storedSecrets
	_, err := h.load(SecretsFile, secretsVersion, &stored)
	if errors.Is(err, errDamaged) { // the parser's own words could quote a value
		err = fmt.Errorf("%s %w; mend or delete it", h.Path(SecretsFile), errDamaged)
	}
	return stored.Secrets, err
}

// ChangeSecrets stores what change makes of the named secrets, unless it fails.
func (h Home) ChangeSecrets(change func([]wire.NamedSecret) ([]wire.NamedSecret, error)) error {
	unlock, err := h.Lock(context.Background(), "named-secrets.lock")
	if err != nil {
		return err
	}
	defer unlock()
	secrets, err := h.Secrets()
	if err != nil {
		return err
	}
	secrets, err = change(secrets)
	if err != nil {
		return err
	}
	return WriteFile(h.Path(SecretsFile), wire.JSON(storedSecrets{secretsVersion, secrets}))
}
