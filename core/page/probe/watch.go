package probe

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/page/dom"
)

// Activity is what a document has done. The counts only rise; the rest is about the running action.
type Activity struct {
	Changes     int `json:"changes"`
	Meaningful  int `json:"meaningful"` // changes other than those of clocks, tickers and scripted animations
	Timers      int `json:"timers"`     // how many the page has set, other than by loops that it was running anyway
	AnimationMs int `json:"animationMs"`
	Invalid     []struct {
		ID      dom.ID `json:"id"`
		Message string `json:"message"`
	} `json:"invalid"`
	Selected string   `json:"selected"` // the text that is selected, if it was not before
	Prompts  []string `json:"prompts"`  // of the browser, for the user to answer
	Errors   []string `json:"errors"`   // that the page did not catch
}

// Painted waits until the document has been drawn.
func (p *Probe) Painted(ctx context.Context) error { return p.do(ctx, "painted") }

// NextFrame waits until the browser begins its next frame.
func (p *Probe) NextFrame(ctx context.Context) error { return p.do(ctx, "nextFrame") }

// FirstPaint waits until the document has been drawn at least once.
func FirstPaint() Request { return request(nil, "firstPaint") }

// FirstMoment gives a new document a frame and a task in which to draw itself, and longer if it is blank and busy.
// It tells in how many milliseconds each of the page's timers is due.
func FirstMoment(due *[]int) Request { return request(due, "firstMoment") }

// Beginning starts attributing what the document does to an action.
func Beginning(start **Activity) Request { return request(start, "beginAction") }

// Post sends a command, and does not wait for its answer.
type Post func(method string, params any)

// EndAction ends Beginning, and any interception.
func (p *Probe) EndAction(post Post) {
	p.post(post, "this.endAction(); this.pressOutcome(); this.endEntryInterception(); this.keepOwnEntries()")
}

// EndInterception ends InterceptingPress.
func (p *Probe) EndInterception(post Post) { p.post(post, "this.pressOutcome()") }

func (p *Probe) post(post Post, body string) {
	post(runtime.CommandCallFunctionOn, runtime.CallFunctionOnParams{FunctionDeclaration: "function() { " + body + " }", ObjectID: p.objects.Load().self})
}

// Reaction returns the activity once the page has had a frame in which to react.
func (p *Probe) Reaction(ctx context.Context) (Activity, error) {
	return call[Activity](ctx, p, "reaction")
}

// Reacting is Reaction as a request. After mere text, it waits for a frame only if the page has taken some notice.
func Reacting(into **Activity, ofText bool) Request { return request(into, "reaction", ofText) }

// IfSettled is the condition that the action has set no timer, and that no animation of it is running.
func IfSettled() Request { return condition("isSettled") }

// AwaitMeaningful waits at most limit for the count of meaningful changes to pass since.
func (p *Probe) AwaitMeaningful(ctx context.Context, since int, limit time.Duration) (Activity, error) {
	return call[Activity](ctx, p, "awaitChange", since, limit.Milliseconds())
}

// AwaitTimers is AwaitMeaningful that ends once no timer of the action is due within the limit. A patient one ends only if the action has set none.
func (p *Probe) AwaitTimers(ctx context.Context, since int, limit time.Duration, patient bool) (Activity, error) {
	return call[Activity](ctx, p, "awaitTimers", since, limit.Milliseconds(), patient)
}

// LooksAsRead reports whether no style has shown or hidden anything, and no field has changed, since that dom.Document.Reading.
func (p *Probe) LooksAsRead(ctx context.Context, reading int) (bool, error) {
	return call[bool](ctx, p, "looksAsRead", reading)
}

// LatestInput returns when the document last had a press or an edit between actions, in Unix milliseconds, or 0.
func (p *Probe) LatestInput(ctx context.Context) (int64, error) {
	return call[int64](ctx, p, "latestInput")
}
