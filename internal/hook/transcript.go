package hook

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"polycode/internal/llm"
)

// Transcript is a conversation in the file format that Claude Code's hooks read.
// Nothing reaches the disk before Flush.
type Transcript struct {
	Dir string

	mu      sync.Mutex
	waiting []*llm.Message
	started bool
}

type block struct {
	Type    string          `json:"type"`
	Text    string          `json:"text,omitempty"`
	ID      string          `json:"id,omitempty"`
	Name    string          `json:"name,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
	CallID  string          `json:"tool_use_id,omitempty"`
	Content string          `json:"content,omitempty"`
	IsError bool            `json:"is_error,omitempty"`
}

type line struct {
	Type    llm.Role `json:"type"`
	Message struct {
		Role    llm.Role `json:"role"`
		Content []block  `json:"content"`
	} `json:"message"`
}

// Add takes a message that is already redacted.
func (t *Transcript) Add(m *llm.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waiting = append(t.waiting, m)
}

// Flush brings the file up to date, and returns its path. earlier gives what preceded the first Add.
func (t *Transcript) Flush(earlier func() []*llm.Message) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	path, flags := filepath.Join(t.Dir, "transcript.jsonl"), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if !t.started {
		flags |= os.O_TRUNC
	}
	if err := os.MkdirAll(t.Dir, 0o700); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return "", err
	}
	if !t.started {
		t.waiting, t.started = append(earlier(), t.waiting...), true
	}
	for encoder := json.NewEncoder(file); len(t.waiting) > 0 && err == nil; t.waiting = t.waiting[1:] {
		err = encoder.Encode(lineOf(t.waiting[0]))
	}
	return path, errors.Join(err, file.Close())
}

// Remove deletes the file, if there is one.
func (t *Transcript) Remove() {
	if t.started {
		_ = os.RemoveAll(t.Dir)
	}
}

func lineOf(m *llm.Message) (l line) {
	if l.Type = m.Role; m.Role == llm.Tool {
		l.Type = llm.User
	}
	l.Message.Role, l.Message.Content = l.Type, []block{}
	for _, part := range m.Parts {
		switch part.Kind {
		case llm.TextPart:
			l.Message.Content = append(l.Message.Content, block{Type: "text", Text: part.Text})
		case llm.CallPart:
			l.Message.Content = append(l.Message.Content, block{Type: "tool_use", ID: part.Call.ID, Name: claudeName(part.Call.Name), Input: part.Call.Input})
		case llm.ResultPart:
			l.Message.Content = append(l.Message.Content, block{Type: "tool_result", CallID: part.Result.CallID, Content: part.Result.Text, IsError: part.Result.IsError})
		}
	}
	return l
}
