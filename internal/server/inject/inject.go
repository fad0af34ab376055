// Package inject writes a batch of files into a project, all or nothing.
//
// A batch is staged in .polycode/injected/BATCH/new, beside copies of what it
// replaces. It is committed when the store names it, and then renamed into
// place. After a crash, Settle finishes a batch that the store names and drops
// any other, so a repository cannot plant one.
package inject

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"polycode/internal/gitrepo"
	"polycode/internal/server/private"
	"polycode/internal/server/state"
	"polycode/internal/session"
	"polycode/internal/store"
	"polycode/internal/workspace"
)

// The two files that can be injected.
const (
	MCP = ".mcp.json"
	Env = ".env"
)

// keptBackups counts for each file, so that saving one costs the other no backup.
const keptBackups = 20

// ErrCommitted refuses to put secrets where the next commit would take them.
var ErrCommitted = errors.New("git would commit the secrets in .env")

// Batch holds the new contents by file name.
type Batch map[string]string

// Names lists the files that can be injected and that the batch has.
func (b Batch) Names() []string {
	return slices.DeleteFunc([]string{Env, MCP}, func(name string) bool {
		_, has := b[name]
		return !has
	})
}

// Ledger is the part of a state.Store that commits a batch.
type Ledger interface {
	Saved(context.Context) (state.Saved, error)
	Save(context.Context, state.Saved) error
}

// Project is a project that several processes may inject into.
type Project struct {
	*workspace.Workspace
	Ledger Ledger
}

// Digest is how state.Saved names a file's content.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Settle finishes or drops what a crash left, then calls read while no batch
// is half in place.
func (p Project) Settle(ctx context.Context, read func(state.Saved) error) error {
	return p.locked(ctx, func(_ string, saved state.Saved) error { return read(saved) })
}

// Write replaces the batch's files, keeping private copies of the old ones.
func (p Project) Write(ctx context.Context, files Batch) error {
	if _, has := files[Env]; has {
		if err := p.keepEnvOutOfGit(ctx); err != nil {
			return err
		}
	}
	return p.locked(ctx, func(dir string, before state.Saved) error {
		after := before
		after.Batch = time.Now().UTC().Format("20060102T150405.000Z-") + session.NewID()
		if text, has := files[Env]; has {
			after.Env = Digest([]byte(text))
		}
		if text, has := files[MCP]; has {
			after.MCP = Digest([]byte(text))
		}
		batch := filepath.Join(dir, after.Batch)
		if err := p.stage(batch, files); err != nil {
			return errors.Join(err, os.RemoveAll(batch))
		}
		ctx := context.WithoutCancel(ctx) // a client that leaves interrupts no commit
		if err := p.Ledger.Save(ctx, after); err != nil {
			return err
		}
		if err := p.place(batch); err != nil {
			return errors.Join(err, p.retract(ctx, batch, files, before))
		}
		return nil
	})
}

func (p Project) keepEnvOutOfGit(ctx context.Context) error {
	repo := gitrepo.At(p.Root())
	if repo == nil {
		return nil
	}
	index, err := repo.ReadIndex()
	if err != nil {
		return err
	}
	if _, tracked := index.Lookup(Env); tracked {
		return fmt.Errorf("%w, since it tracks the file; run git rm --cached .env", ErrCommitted)
	}
	if err := private.Exclude(p.Root(), "/"+Env); err != nil {
		return err
	}
	ignored, err := p.Ignored(ctx)
	if err == nil && !ignored(Env, false) {
		err = fmt.Errorf("%w, since a ! rule takes the file back in; add .env as the last line of .gitignore", ErrCommitted)
	}
	return err
}

// locked settles the project under the lock, then calls do.
func (p Project) locked(ctx context.Context, do func(dir string, saved state.Saved) error) error {
	dir, err := private.Folder(p.Root(), ".polycode", "injected")
	if err != nil {
		return err
	}
	// This one hides the backups even from a repository that is made later.
	ignore := filepath.Join(dir, ".gitignore")
	if text, _ := private.Read(ignore); string(text) != "*\n" {
		if err := store.WriteFile(ignore, []byte("*\n")); err != nil {
			return err
		}
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := private.Stat(lock.Path()); err != nil {
		return err
	}
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	saved, err := p.Ledger.Saved(ctx)
	if err != nil {
		return err
	}
	if err := p.recover(dir, saved.Batch); err != nil {
		return err
	}
	return do(dir, saved)
}

// recover also drops the oldest backups.
func (p Project) recover(dir, committed string) error {
	entries, err := os.ReadDir(dir)
	errs, backups := []error{err}, map[string]int{}
	for _, entry := range slices.Backward(entries) {
		batch := filepath.Join(dir, entry.Name())
		if !entry.IsDir() {
			continue
		}
		if !exists(batch, "new") {
			for _, name := range []string{Env, MCP} {
				if exists(batch, name) {
					if backups[name]++; backups[name] > keptBackups {
						errs = append(errs, os.Remove(filepath.Join(batch, name)))
					}
				}
			}
			_ = os.Remove(batch) // it stays if it holds a backup
		} else if entry.Name() == committed {
			errs = append(errs, p.place(batch))
		} else {
			errs = append(errs, os.RemoveAll(batch))
		}
	}
	return errors.Join(errs...)
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

func (p Project) stage(batch string, files Batch) error {
	if err := os.MkdirAll(filepath.Join(batch, "new"), 0o700); err != nil {
		return err
	}
	for _, name := range files.Names() {
		target, staged := filepath.Join(p.Root(), name), filepath.Join(batch, "new", name)
		if err := errors.Join(copyIfAny(target, filepath.Join(batch, name)), store.WriteFile(staged, []byte(files[name]))); err != nil {
			return err
		}
		if name == MCP {
			mode := fs.FileMode(0o644)
			if info, err := os.Lstat(target); err == nil {
				mode = info.Mode().Perm()
			}
			if err := os.Chmod(staged, mode); err != nil {
				return err
			}
		}
	}
	flush(filepath.Join(batch, "new"), batch, filepath.Dir(batch))
	return nil
}

// place moves whatever is still staged into the project.
func (p Project) place(batch string) error {
	for _, name := range []string{Env, MCP} {
		if err := os.Rename(filepath.Join(batch, "new", name), filepath.Join(p.Root(), name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	flush(p.Root())
	return os.Remove(filepath.Join(batch, "new"))
}

// retract undoes a batch whose second file could not be replaced, as when that
// is a mount point. The batch stays whole until the store has let go of it.
func (p Project) retract(ctx context.Context, batch string, files Batch, before state.Saved) error {
	for _, name := range files.Names() {
		staged, target := filepath.Join(batch, "new", name), filepath.Join(p.Root(), name)
		if _, err := os.Lstat(staged); err == nil {
			continue
		}
		if err := os.Rename(target, staged); err != nil {
			return err
		}
		if err := copyIfAny(filepath.Join(batch, name), target); err != nil {
			return err
		}
	}
	return p.Ledger.Save(ctx, before)
}

// copyIfAny makes a private copy of an ordinary file, if there is one.
func copyIfAny(from, to string) error {
	text, err := private.Read(from)
	if text == nil || err != nil {
		return err
	}
	return store.WriteFile(to, text)
}

// flush makes the folders' entries outlast a power cut, where the system can.
func flush(dirs ...string) {
	for _, dir := range dirs {
		if f, err := os.Open(dir); err == nil {
			_ = f.Sync()
			_ = f.Close()
		}
	}
}
