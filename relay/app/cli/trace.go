package cli

import (
	"log/slog"
	"os"
	"time"

	"pi-browser/core/wire"
)

var traceLog = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
	// Lines are written when the call has ended, so the clock's time would mislead.
	if a.Key == slog.TimeKey || a.Key == slog.LevelKey || a.Value.Equal(slog.StringValue("")) || a.Value.Equal(slog.DurationValue(0)) {
		return slog.Attr{}
	}
	return a
}}))

// logTrace writes a call's trace to standard error. The core has masked it.
func logTrace(method string, trace []wire.TraceEntry) {
	for _, e := range trace {
		at, took := time.Duration(e.At)*time.Microsecond, time.Duration(e.Took)*time.Microsecond
		traceLog.Info(method, "at", at, "step", e.Step, "request", e.Request, "took", took, "note", e.Note)
	}
}
