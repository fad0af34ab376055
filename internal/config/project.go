package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"polycode/internal/dotenv"
	"polycode/internal/jsonc"
	"polycode/internal/store"
)

// The project's settings, and the file whose provider keys also need approval.
const (
	ProjectFile = "polycode.config.json"
	EnvFile     = ".env"
)

// maxProjectFiles bounds .polycode/*.json.
const maxProjectFiles = 100

// Project is a repository's configuration as read at one moment, so what is
// approved is what was shown, and what is used is what was approved.
type Project struct {
	files    map[string][]byte // under EnvFile, only the provider keys
	env      map[string]string
	envFault error
	faults   map[string]error
	approved approvals
	record   store.File[approvals]
}

// approvals is the stored form of trust.
type approvals struct {
	Project bool              `json:"project"` // the user has run poly trust here
	Files   map[string]string `json:"files"`   // SHA-256 by name
}

// ReadProject reads the files under root and the approvals under stateDir.
// keyNames are the variables that would be taken from .env.
func ReadProject(root, stateDir string, keyNames []string) (*Project, error) {
	p := &Project{
		files: map[string][]byte{}, faults: map[string]error{},
		record: store.File[approvals]{Path: filepath.Join(stateDir, "trust.json"), Version: 1},
	}
	var err error
	if p.approved, err = p.record.Load(); err != nil {
		return nil, err
	}
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	more, _ := fs.Glob(dir.FS(), ".polycode/*.json") // the pattern is valid
	if len(more) > maxProjectFiles {
		return nil, fmt.Errorf(".polycode holds %d JSON files and the limit is %d; remove some", len(more), maxProjectFiles)
	}
	for _, name := range append([]string{ProjectFile, ".mcp.json"}, more...) {
		if data, err := readLimited(dir.OpenFile, name, jsonc.MaxSize); err == nil {
			p.files[path.Clean(name)] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			p.faults[name] = err
		}
	}
	p.readEnv(filepath.Join(root, EnvFile), keyNames)
	return p, nil
}

// readEnv passes over a .env that is a virtualenv, and the lines that are not settings.
func (p *Project) readEnv(file string, keyNames []string) {
	data, _ := readLimited(os.OpenFile, file, dotenv.MaxSize)
	p.env, p.envFault = dotenv.Parse(data)
	keys := maps.Clone(p.env)
	maps.DeleteFunc(keys, func(name, value string) bool { return value == "" || !slices.Contains(keyNames, name) })
	if len(keys) > 0 {
		p.files[EnvFile], _ = json.Marshal(keys)
	}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Names lists the files that are there, approved or not.
func (p *Project) Names() []string { return slices.Sorted(maps.Keys(p.files)) }

// Content returns a file, approved or not, or nil.
func (p *Project) Content(name string) []byte { return p.files[name] }

// Trusted returns a file's content if the user has approved exactly that.
func (p *Project) Trusted(name string) ([]byte, bool) {
	if data, ok := p.files[name]; ok && p.approved.Files[name] == digest(data) {
		return data, true
	}
	return nil, false
}

// Pending lists the files that are there and not approved.
func (p *Project) Pending() []string {
	return slices.DeleteFunc(p.Names(), func(name string) bool {
		_, ok := p.Trusted(name)
		return ok
	})
}

// IsTrusted reports whether the user has approved the project as it is now.
func (p *Project) IsTrusted() bool { return p.approved.Project && len(p.Pending()) == 0 }

// Dotenv returns every variable of the top .env, for references and redaction.
func (p *Project) Dotenv() map[string]string { return p.env }

// DotenvFault says why a line of .env could not be read, without its value.
func (p *Project) DotenvFault() error { return p.envFault }

// Keys returns the provider keys in .env, once they are approved.
func (p *Project) Keys() map[string]string {
	data, _ := p.Trusted(EnvFile)
	return decodeKeys(data)
}

// KeyNames lists the provider keys in .env, approved or not.
func (p *Project) KeyNames() []string { return slices.Sorted(maps.Keys(decodeKeys(p.files[EnvFile]))) }

func decodeKeys(data []byte) (keys map[string]string) {
	_ = json.Unmarshal(data, &keys) // readEnv wrote it, or there is none
	return keys
}

// ApproveAll records trust in the project and in each file as it was read.
// A Project never changes: read it again to see the effect.
func (p *Project) ApproveAll() error {
	return p.record.Update(func(a *approvals) error {
		*a = approvals{Project: true, Files: map[string]string{}}
		for name, data := range p.files {
			a.Files[name] = digest(data)
		}
		return nil
	})
}

// Approve records trust in one file with this content.
func (p *Project) Approve(name string, content []byte) error {
	return p.record.Update(func(a *approvals) error {
		if a.Files == nil {
			a.Files = map[string]string{}
		}
		a.Files[name] = digest(content)
		return nil
	})
}

// Revoke ends every approval.
func (p *Project) Revoke() error {
	return p.record.Update(func(a *approvals) error {
		*a = approvals{}
		return nil
	})
}
