package wire

// Methods of a client that puts what the user picks into its prompt editor.
const (
	StartPick     = "browser.pick"    // shows the picker, and returns
	AwaitDrafts   = "browser.drafts"  // waits for picks; the reply's data is a Drafts
	DiscardDrafts = "browser.discard" // drops the picks whose ids the body lists
)

// Drafts is the data of the reply to AwaitDrafts.
type Drafts struct {
	Drafts []Draft `json:"drafts"`
}

// Draft is a pick in a few words, for the user to read.
type Draft struct {
	ID    int    `json:"id"`
	Label string `json:"label"`
	Note  string `json:"note"`
}
