package journal

import "pi-browser/core/wire"

// routed is no event of the browser's: it says that a route took a request.
const routed = "routed"

// MarkRouted records what a route did to a request, or to that hop of its redirects.
func (n *Network) MarkRouted(id, url, outcome string) {
	n.note(wire.Frame{Method: routed, Body: wire.JSON(map[string]string{"requestId": id, "url": url, "type": outcome})})
}

// noteRouted keeps the mark until the end, since it can come before its request.
func (a *assembly) noteRouted(e event) {
	if a.routed == nil {
		a.routed = map[[2]string]string{}
	}
	a.routed[[2]string{e.ID, e.URL}] = e.Type
}
