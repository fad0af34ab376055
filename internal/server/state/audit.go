package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"polycode/internal/server/private"
)

const (
	maxAuditSize = 16 << 20
	keptAudits   = 9
)

// auditFile is .polycode/audit.jsonl. It is opened for every line, so one that
// was moved, removed or locked meanwhile is noticed at once.
type auditFile struct {
	project string
	maxSize int64
	mu      sync.Mutex
}

func (a *auditFile) exclude() error { return private.Exclude(a.project, "/.polycode/audit.jsonl*") }

func (a *auditFile) check() error {
	if err := a.append(nil); err != nil {
		return err
	}
	return probe(filepath.Join(a.project, ".polycode"), "audit.jsonl.probe")
}

func (a *auditFile) write(e Entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return a.append(append(line, '\n'))
}

func (a *auditFile) append(line []byte) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	dir, err := private.Folder(a.project, ".polycode")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "audit.jsonl")
	info, err := private.Stat(path)
	if info != nil && info.Size()+int64(len(line)) > a.maxSize {
		info, err = nil, rotate(path)
	}
	if err != nil {
		return err
	}
	if err = private.Append(path, line, 0o600); err != nil && info != nil {
		_ = os.Truncate(path, info.Size()) // half a line would spoil the next
	}
	return err
}

// rotate makes path into path.1, path.1 into path.2, and so on.
func rotate(path string) error {
	for n := keptAudits - 1; n > 0; n-- {
		err := os.Rename(fmt.Sprintf("%s.%d", path, n), fmt.Sprintf("%s.%d", path, n+1))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(path, path+".1")
}
