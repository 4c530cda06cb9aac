package home

import (
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"strconv"

	"github.com/gofrs/flock"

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
	lock := flock.New(h.Path("pairing.lock"))
	if err := lock.Lock(); err != nil {
		return link.Pairing{}, err
	}
	defer lock.Close()
	if pairing, found, err := h.loadPairing(); found || err != nil {
		return pairing, err
	}
	port, err := WantedPort()
	if err == nil && port == 0 {
		port, err = freePort()
	}
	if err != nil {
		return link.Pairing{}, err
	}
	pairing := link.Pairing{Port: port, Secret: rand.Text() + rand.Text()}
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
	return WriteFile(h.Path(PairingFile), wire.JSON(storedPairing{pairingVersion, pairing}))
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

// freePort picks one below the ports that systems hand to outgoing connections, which could take it while the relay is down.
func freePort() (int, error) {
	for range 100 {
		port := 20000 + mathrand.IntN(12000)
		if listener, err := net.Listen("tcp", link.Pairing{Port: port}.Address()); err == nil {
			return port, listener.Close()
		}
	}
	return 0, errors.New("found no free port on 127.0.0.1; name one in PI_BROWSER_PORT")
}
