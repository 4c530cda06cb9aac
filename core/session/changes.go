package session

// Changed has the extension's badge and open pages read again. It never waits, and may be called with or without the lock.
// Whatever stores the ledger has called it.
func (k *Browser) Changed() {
	k.refence()
	select {
	case k.changes <- struct{}{}:
	default:
	}
}

// Changes yields once for any number of calls of Changed. It is for one reader.
func (k *Browser) Changes() <-chan struct{} { return k.changes }
