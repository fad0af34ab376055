package state

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"polycode/internal/session"
	"polycode/internal/store"
)

// files keeps the audit in the project, rate limits in memory, and the rest
// in a folder of its own.
type files struct {
	dir     string
	audit   auditFile
	windows windows
	slots   slots
	spendMu sync.Mutex // so that waiting for the file's lock takes no thread
}

// OpenFiles returns the store of one machine. dir lies outside the project.
func OpenFiles(dir, project string) (Store, error) {
	f := &files{dir: dir, audit: auditFile{project: project, maxSize: maxAuditSize}}
	return f, errors.Join(os.MkdirAll(dir, 0o700), f.audit.exclude())
}

func (f *files) of(owner string) session.Store {
	return session.Store{Dir: filepath.Join(f.dir, "conversations", owner)}
}

func (f *files) Create(owner string) session.Log { return f.of(owner).Create() }

func (f *files) Open(_ context.Context, owner, id string) (session.Log, error) {
	return f.of(owner).Open(id)
}

func (f *files) Read(_ context.Context, owner, id string) ([]session.Record, error) {
	return f.of(owner).Read(id)
}

func (f *files) List(_ context.Context, owner string) ([]session.Info, error) {
	all, err := f.of(owner).List()
	return all[:min(len(all), MaxListed)], err
}

func (f *files) Delete(_ context.Context, owner, id string) error { return f.of(owner).Delete(id) }

func (f *files) Hit(_ context.Context, client string, length time.Duration) (Window, error) {
	return f.windows.hit(client, length), nil
}

func (f *files) Occupy(_ context.Context, client string, limit int) (func(), error) {
	return f.slots.occupy(client, limit)
}

type spending struct {
	Day string  `json:"day"`
	USD float64 `json:"usd"`
}

func (f *files) Spend(_ context.Context, owner string, day time.Time, usd float64) (sum float64, err error) {
	file := store.File[spending]{Path: filepath.Join(f.dir, "spending", owner+".json"), Version: 1}
	add := func(s *spending) error {
		if s.Day != utcDay(day) {
			*s = spending{Day: utcDay(day)}
		}
		s.USD += usd
		sum = s.USD
		return nil
	}
	if usd == 0 {
		s, err := file.Load()
		err = errors.Join(err, add(&s))
		return sum, err
	}
	f.spendMu.Lock()
	defer f.spendMu.Unlock()
	err = file.Update(add)
	return sum, err
}

func (f *files) Audit(_ context.Context, e Entry) error { return f.audit.write(e) }

func (f *files) saved() store.File[Saved] {
	return store.File[Saved]{Path: filepath.Join(f.dir, "saved.json"), Version: 1}
}

func (f *files) Saved(context.Context) (Saved, error) { return f.saved().Load() }

func (f *files) Save(_ context.Context, s Saved) error {
	return f.saved().Update(func(old *Saved) error {
		*old = s
		return nil
	})
}

func (f *files) Check(context.Context) error {
	return errors.Join(probe(f.dir, "probe"), f.audit.check())
}

// probe writes a file and removes it, which fails on a full disk.
func probe(dir, prefix string) error {
	file, err := os.CreateTemp(dir, prefix)
	if err != nil {
		return err
	}
	_, err = file.WriteString("ok\n")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func (f *files) Close() {}
