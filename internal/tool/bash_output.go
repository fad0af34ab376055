package tool

import (
	"strings"
	"sync"
	"time"

	"polycode/redact"
)

const (
	// outputLimit leaves room in a result for poly's own notes.
	outputLimit = MaxOutput - 4_000
	liveEvery   = 80 * time.Millisecond
	liveLimit   = 4 << 10
)

// output redacts what a command writes and keeps its ends, in flat memory.
type output struct {
	mu       sync.Mutex
	redactor *redact.Writer
	kept     Excerpt
	show     func(string) // if set, gets the newest text now and then
	unshown  []byte
	timer    *time.Timer
}

func newOutput(r *redact.Redactor, show func(string)) *output {
	o := &output{kept: Excerpt{Limit: outputLimit}, show: show}
	o.redactor = r.Writer(writerFunc(o.keep))
	return o
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.redactor.Write(p)
}

func (o *output) keep(p []byte) (int, error) {
	if o.show != nil {
		o.unshown = append(o.unshown, p[max(len(p)-liveLimit, 0):]...)
		o.unshown = o.unshown[max(len(o.unshown)-liveLimit, 0):]
		if o.timer == nil {
			o.timer = time.AfterFunc(liveEvery, o.flush)
		}
	}
	return o.kept.Write(p)
}

func (o *output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.show != nil {
		o.show(strings.ToValidUTF8(string(o.unshown), ""))
	}
	o.unshown, o.timer = nil, nil
}

// end takes in what the redactor held back. Nothing is shown afterwards.
func (o *output) end() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.show = nil; o.timer != nil {
		o.timer.Stop()
	}
	_ = o.redactor.Close() // keep cannot fail
}

// take returns the text since the last take.
func (o *output) take() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := o.kept.String()
	o.kept = Excerpt{Limit: outputLimit}
	return text
}
