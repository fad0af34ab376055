package editor

import (
	"slices"

	"polycode/internal/store"
)

// What is stored of a history.
const (
	maxEntries   = 500
	maxEntrySize = 8 << 10
)

// History is the messages sent before, oldest first, and a place among them.
type History struct {
	Entries []string
	back    int // how far from the draft
	draft   string
}

// Add records a message and returns to the draft.
func (h *History) Add(text string) { h.Entries, h.back = withEntry(h.Entries, text), 0 }

func withEntry(entries []string, text string) []string {
	entries = append(slices.DeleteFunc(entries, func(old string) bool { return old == text }), text)
	return entries[max(len(entries)-maxEntries, 0):]
}

// Move shows an older (1) or newer (-1) message. The draft is kept meanwhile.
func (h *History) Move(e *Editor, by int) {
	if h.back+by < 0 || h.back+by > len(h.Entries) {
		return
	}
	if h.back == 0 {
		h.draft = e.Text()
	}
	if h.back += by; h.back == 0 {
		e.Set(h.draft)
	} else {
		e.Set(h.Entries[len(h.Entries)-h.back])
	}
}

// HistoryFile is the path of a stored history, which several processes may share.
type HistoryFile string

func (f HistoryFile) file() store.File[[]string] {
	return store.File[[]string]{Path: string(f), Version: 1}
}

// Load returns the stored messages.
func (f HistoryFile) Load() ([]string, error) { return f.file().Load() }

// Add stores a message, unless it is very long.
func (f HistoryFile) Add(text string) error {
	if len(text) > maxEntrySize {
		return nil
	}
	return f.file().Update(func(entries *[]string) error {
		*entries = withEntry(*entries, text)
		return nil
	})
}
