package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"polycode/internal/llm"
	"polycode/internal/workspace"
	"polycode/redact"
)

const (
	// maxEditable is the largest file that write and edit take, in bytes.
	maxEditable = 32 << 20
	// listBudget keeps a page or a list, with its last line, under MaxOutput.
	listBudget = MaxOutput - 2_000
)

// files is the state that one conversation's file tools share.
type files struct {
	ws       *workspace.Workspace
	redactor *redact.Redactor
	seed     maphash.Seed

	mu   sync.Mutex
	seen map[string]uint64 // by path: a hash of what the model last read or wrote
	past []*llm.Message
}

// Files returns read, grep, glob, write and edit for one conversation, given
// its messages so far if it is resumed. The caller keeps r's values current.
func Files(ws *workspace.Workspace, r *redact.Redactor, past ...*llm.Message) []Tool {
	f := &files{ws: ws, redactor: r, seed: maphash.MakeSeed(), seen: map[string]uint64{}, past: past}
	return []Tool{
		New("read", "Read a text file as numbered lines, or view an image. offset is the first line, from 1; limit is at most how many (default 2000).",
			`{"type":"object","properties":{"path":{"type":"string"},"offset":{"type":"integer"},"limit":{"type":"integer"}},"required":["path"]}`, f.read),
		New("grep", "Find lines by RE2 pattern; (?i) ignores case. path is a file or folder; glob filters, as in *.go or !*_test.go. Skips what git ignores unless path names it.",
			`{"type":"object","properties":{"pattern":{"type":"string"},"path":{"type":"string"},"glob":{"type":"string"}},"required":["pattern"]}`, f.grep),
		New("glob", "List files by pattern, as in src/**/*.{js,ts}. One with no slash matches at any depth.",
			`{"type":"object","properties":{"pattern":{"type":"string"}},"required":["pattern"]}`, f.glob),
		New("write", "Create a file, with its folders, or replace one. Prefer edit for a change. Copy [REDACTED:...] placeholders exactly: they keep the file's secrets.",
			`{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}},"required":["path","content"]}`, f.write),
		New("edit", "Replace old with new in a file. old is exact text, without line numbers, and must match once unless all is true.",
			`{"type":"object","properties":{"path":{"type":"string"},"old":{"type":"string"},"new":{"type":"string"},"all":{"type":"boolean"}},"required":["path","old","new"]}`, f.edit),
	}
}

func (f *files) remember(rel string, hash uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.seen[rel] = hash
}

// stale reports whether the model last saw other content in the file.
func (f *files) stale(rel string, content []byte) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	hash, ok := f.seen[rel]
	return ok && hash != maphash.Bytes(f.seed, content)
}

// forgotten reports whether the model knows the file only from before the
// conversation was resumed, so that a change since then cannot be told.
func (f *files) forgotten(rel string) bool {
	f.mu.Lock()
	_, seen := f.seen[rel]
	f.mu.Unlock()
	return !seen && slices.ContainsFunc(f.past, func(m *llm.Message) bool {
		return slices.ContainsFunc(m.Calls(), func(call llm.Call) bool {
			var args struct{ Path string }
			if !slices.Contains([]string{"read", "write", "edit"}, call.Name) || json.Unmarshal(call.Input, &args) != nil {
				return false
			}
			named, _ := f.ws.Resolve(args.Path)
			return named == rel
		})
	})
}

// explain words an error about a file, with how to recover.
func (f *files) explain(ctx context.Context, rel string, err error) error {
	name := f.ws.Display(rel)
	switch {
	case errors.Is(err, workspace.ErrChanged):
		return fmt.Errorf("%s changed since you read it; read it again, then redo the change", name)
	case errors.Is(err, workspace.ErrFolder):
		return fmt.Errorf("%s is a folder; list it with glob and the pattern %s/*", name, name)
	case errors.Is(err, workspace.ErrTooLarge):
		return fmt.Errorf("%s is over %d MiB; change it with a command", name, maxEditable>>20)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s does not exist; %s", name, f.namesakes(ctx, rel))
	}
	if _, refused := errors.AsType[Refusal](err); refused {
		return err
	}
	if text, ok := strings.CutPrefix(err.Error(), f.ws.Abs(rel)+": "); ok {
		return fmt.Errorf("%s: %s", name, text)
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (f *files) namesakes(ctx context.Context, rel string) string {
	all, _ := f.ws.Files(ctx)
	var found []string
	name := path.Base(rel)
	for _, other := range all {
		if len(found) < 3 && strings.EqualFold(path.Base(other), name) {
			found = append(found, f.ws.Display(other))
		}
	}
	if found == nil {
		return "look for it with glob"
	}
	return "did you mean " + strings.Join(found, " or ") + "?"
}
