package port

// OpChanged has the extension's open pages read again, and takes a Tally. Only a host with an ExtensionID gets it.
const OpChanged = "pages.changed"

// Tally is what the toolbar's badge shows.
type Tally struct {
	Waiting int `json:"waiting"` // requests that a person has to answer
	Working int `json:"working"` // sessions that hold tabs and may use them
	Paused  int `json:"paused"`  // sessions that the user has stopped
}
