package probe

import (
	"crypto/rand"
	"fmt"
	"sync"
)

// channel names the events between the probe and its listeners. A page cannot listen for a name that it cannot guess.
var channel = sync.OnceValue(rand.Text)

// Listeners returns a script for the page's own world, which tells the probe what an isolated world cannot hear. It runs once in a document.
func Listeners() string {
	return fmt.Sprintf(`((channel, Custom, add, send) => {
	if (!send(new Custom(channel, {cancelable: true}))) return;
	add(channel, (event) => event.preventDefault());
	(%s)(channel, Custom, add, send);
	(%s)(channel, Custom, add, send);
})(%q, CustomEvent, addEventListener.bind(window), dispatchEvent.bind(window))`, errorListener, promptWatcher, channel())
}
