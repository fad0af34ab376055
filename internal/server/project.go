package server

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"polycode/internal/app"
	"polycode/internal/server/inject"
	"polycode/internal/server/private"
	"polycode/internal/server/state"
)

// project keeps the app up to date with the two files that the owner can
// inject, through this replica or another.
type project struct {
	app   *app.App
	files inject.Project

	mu   sync.Mutex
	seen []fs.FileInfo // as of the last reload
}

// refresh costs two stats while the files do not change.
func (p *project) refresh(ctx context.Context) error {
	p.mu.Lock()
	same := slices.EqualFunc(p.seen, p.stat(), sameVersion)
	p.mu.Unlock()
	if same {
		return nil
	}
	return p.reload(ctx)
}

// reload reads the files again, and trusts those that are as the owner saved them.
func (p *project) reload(ctx context.Context) error {
	return p.files.Settle(ctx, func(saved state.Saved) error {
		p.mu.Lock()
		defer p.mu.Unlock()
		seen := p.stat()
		if slices.EqualFunc(p.seen, seen, sameVersion) {
			return nil
		}
		if err := p.app.Reload(); err != nil {
			return err
		}
		read := p.app.Project()
		for _, name := range read.Pending() {
			if name == inject.MCP && inject.Digest(read.Content(name)) == saved.MCP || name == inject.Env && p.envDigest() == saved.Env {
				if err := p.app.TrustFile(name, read.Content(name)); err != nil {
					return err
				}
			}
		}
		p.seen = seen
		return nil
	})
}

// envDigest reads the whole file, of which the app keeps only the keys.
func (p *project) envDigest() string {
	var text []byte
	path := filepath.Join(p.files.Root(), inject.Env)
	if info, _ := private.Stat(path); info != nil && info.Size() <= maxBody {
		text, _ = os.ReadFile(path) // what cannot be read is not trusted
	}
	return inject.Digest(text)
}

func (p *project) stat() (infos []fs.FileInfo) {
	for _, name := range []string{inject.Env, inject.MCP} {
		info, _ := os.Stat(filepath.Join(p.files.Root(), name)) // nil if it is not there
		infos = append(infos, info)
	}
	return infos
}

func sameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}
