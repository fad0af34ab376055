package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"polycode/internal/egress"
	"polycode/internal/sandbox"
	"polycode/internal/sandbox/plan"
	"polycode/internal/store"
	"polycode/mcpconfig"
)

const installTimeout = 15 * time.Minute

// Installed is a package that was fetched once and is started from then on.
type Installed struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Hash is npm's integrity value, the digest of a wheel's files, or an image's ID.
	Hash string `json:"hash"`
	Dir  string `json:"dir,omitempty"`
	// Programs maps the package's commands to their files under Dir.
	Programs map[string]string `json:"programs,omitempty"`
	// Seal changes when a file under Dir does.
	Seal string `json:"seal,omitempty"`
}

// installRecord is shared by every project that names the package in the same way.
func (m *Manager) installRecord(l mcpconfig.Launch) store.File[Installed] {
	name := digest([]byte(string(l.Registry) + " " + l.Package))
	return store.File[Installed]{Path: filepath.Join(m.Dirs.State, "mcp", "packages", name+".json"), Version: 1}
}

// program returns the start of the command line, chosen as the launcher would.
func (in Installed) program(l mcpconfig.Launch) ([]string, error) {
	file := in.Programs[cmp.Or(l.Program, in.Name[strings.LastIndexByte(in.Name, '/')+1:])]
	if file == "" && l.Program == "" {
		files := slices.Compact(slices.Sorted(maps.Values(in.Programs)))
		if len(files) == 1 {
			file = files[0]
		}
	}
	if file == "" {
		return nil, fmt.Errorf("%s has no command that the entry names; its commands are %q", in.Name, slices.Sorted(maps.Keys(in.Programs)))
	}
	path := filepath.Join(in.Dir, filepath.FromSlash(file))
	if ending := filepath.Ext(file); ending == ".js" || ending == ".mjs" || ending == ".cjs" {
		return []string{"node", path}, nil
	}
	return []string{path}, nil
}

// sealed also checks the installed copy. That reads thousands of folder entries,
// so plan leaves it out, and the first request need not wait for it.
func (p *startPlan) sealed() *startPlan {
	if in := p.installed; in.Dir != "" && seal(in.Dir) != in.Seal {
		p.block("the installed copy of "+in.Name+" is gone or was changed", "run "+p.server.command("install"))
	}
	return p
}

// seal digests the names, sizes and times of a tree. Reading every file would
// double the time that a server takes to start.
func seal(dir string) string {
	sum := sha256.New()
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "__pycache__" {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			fmt.Fprintln(sum, path[len(dir):], info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return hex.EncodeToString(sum.Sum(nil))
}

// Install fetches the package that a server's launcher names, without running
// any of it. Unless update is set, a package that was installed before must
// come back with the same version and hash.
func (m *Manager) Install(ctx context.Context, s *Server, update bool) (Installed, error) {
	l, err := m.launchOf(ctx, s)
	if err != nil {
		return Installed{}, err
	}
	file := m.installRecord(l)
	old, err := file.Load()
	if err != nil || !update && old.Dir != "" && seal(old.Dir) == old.Seal {
		return old, err
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	version := old.Version
	if update {
		version = ""
	}
	fresh, err := m.fetch(ctx, l, version, update)
	if err == nil && !update && old.Hash != "" && fresh.Hash != old.Hash {
		err = fmt.Errorf("%s %s no longer has the hash that was recorded; if that is expected, run %s", old.Name, old.Version, s.command("install", "--update"))
	}
	if err == nil && fresh.Dir != "" {
		fresh.Seal = seal(fresh.Dir)
		_, err = fresh.program(l)
	}
	if err == nil {
		err = file.Update(func(stored *Installed) error {
			*stored = fresh
			return nil
		})
	}
	if err != nil {
		_ = os.RemoveAll(fresh.Dir)
		return Installed{}, errors.New(m.Redactor.String(err.Error()))
	}
	_ = os.RemoveAll(old.Dir)
	return fresh, nil
}

// launchOf needs a valid and trusted entry, but not yet its secrets.
func (m *Manager) launchOf(ctx context.Context, s *Server) (mcpconfig.Launch, error) {
	p := m.plan(ctx, s)
	if s.untrusted || len(s.errors) > 0 {
		return mcpconfig.Launch{}, cmp.Or(p.err(), errors.New("the entry is invalid; see poly mcp check"))
	}
	l := p.final.Launch()
	switch {
	case l.Tool == "":
		return l, errors.New("this server uses no launcher, so there is nothing to install")
	case l.Package == "" || strings.Contains(l.Package, "${"):
		return l, fmt.Errorf("this use of %s cannot be replaced by a local copy; write it as `npx -y PACKAGE`, `uvx PACKAGE` or `docker run IMAGE`, with no other flags", l.Tool)
	}
	return l, nil
}

func (m *Manager) fetch(ctx context.Context, l mcpconfig.Launch, version string, update bool) (Installed, error) {
	if l.Registry == mcpconfig.Images {
		return m.fetchImage(ctx, l.Package, update)
	}
	parent := filepath.Join(m.Dirs.Cache, "mcp", "packages")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return Installed{}, err
	}
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return Installed{}, err
	}
	base := m.Policy()
	box, err := sandbox.Open(m.Config().Sandbox.Kind, sandbox.Policy{
		Workspace: base.Workspace, ReadOnly: true, Write: []string{dir}, Private: around(base.Private, dir), Secret: base.Secret, Image: base.Image, Memory: base.Memory,
		Net: egress.Policy{AllowHosts: append([]string{string(l.Registry)}, base.Net.Private...), Private: base.Net.Private, Guard: m.Guard},
	})
	if err != nil {
		return Installed{Dir: dir}, err
	}
	defer box.Close()
	run := func(argv ...string) error {
		var log tail
		exit, err := sandbox.Run(ctx, box, sandbox.Command{Argv: argv, Dir: dir, Stdout: &log, Stderr: &log})
		if err == nil && exit.Code != 0 {
			err = log.explain(errors.New(strings.Join(append([]string{filepath.Base(argv[0]) + " failed"}, exit.Notes...), "\n")))
		}
		return err
	}
	in := Installed{Dir: dir, Version: version, Programs: map[string]string{}}
	if l.Registry == mcpconfig.NPM {
		err = in.fetchNPM(l, run)
	} else {
		err = in.fetchPyPI(l, run)
	}
	return in, err
}

// around returns all that the paths hold, but for one folder.
func around(paths []string, folder string) (rest []string) {
	for _, path := range paths {
		if !plan.Within(path, folder) {
			rest = append(rest, path)
		} else if entries, _ := os.ReadDir(path); path != folder {
			for _, entry := range entries {
				rest = append(rest, around([]string{filepath.Join(path, entry.Name())}, folder)...)
			}
		}
	}
	return rest
}

func (m *Manager) fetchImage(ctx context.Context, image string, update bool) (Installed, error) {
	inspect := func() (string, error) { return m.docker(ctx, "image", "inspect", "--format={{.Id}}", "--", image) }
	id, err := inspect()
	if err != nil || update {
		if _, err = m.docker(ctx, "pull", "--quiet", "--", image); err == nil {
			id, err = inspect()
		}
	}
	return Installed{Name: image, Hash: id}, err
}
