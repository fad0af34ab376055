// Package app builds an agent from the settings, the same way for every front end.
package app

import (
	"cmp"
	"crypto/rand"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"polycode/internal/config"
	"polycode/internal/dirs"
	"polycode/internal/gate"
	"polycode/internal/keys"
	"polycode/internal/llm/provider"
	"polycode/internal/sandbox"
	"polycode/internal/session"
	"polycode/internal/store"
	"polycode/internal/workspace"
	"polycode/redact"
)

// Options is what flags say. Zero values leave the choice to the settings.
type Options struct {
	Dir                 string // the start folder
	Model, Tier, Effort string
	Mode                gate.Mode
	Sandbox             sandbox.Kind
	MaxSteps            int
	MaxCost             float64
	Dirs                dirs.Dirs // the user's if empty
	// Hosted starts a sandbox only at its first command, and publishes no ports.
	Hosted bool
}

// ErrUsage is matched by every error that the flags or the settings caused.
var ErrUsage = errors.New("usage")

type usageError struct{ error }

func (e usageError) Unwrap() error      { return e.error }
func (usageError) Is(target error) bool { return target == ErrUsage }

// App is one project, with all that its conversations share. It is safe for concurrent use.
type App struct {
	Dirs      dirs.Dirs
	Workspace *workspace.Workspace
	Keys      *keys.Store
	Providers *provider.Registry
	Redactor  *redact.Redactor
	Sessions  session.Store

	root         string // where the project's settings are, and what its state is filed under
	treeState    string // for what belongs to Workspace's files, which may be a worktree's
	user         config.Config
	keyVariables []string

	mu      sync.Mutex
	options Options
	config  config.Config
	project *config.Project
	notices []string
	learned []string // the last result of Workspace.Secrets
	values  map[reflect.Type]any
	closers []func()
}

// OpenUser returns an App with no project, which cannot start a conversation.
func OpenUser() (*App, error) {
	a, err := openUser(dirs.Dirs{})
	if err != nil {
		return nil, usageError{err}
	}
	return a, nil
}

func openUser(own dirs.Dirs) (a *App, err error) {
	if own == (dirs.Dirs{}) {
		if own, err = dirs.Find(); err != nil {
			return nil, err
		}
	}
	a = &App{Dirs: own, values: map[reflect.Type]any{}}
	if a.user, err = config.LoadUser(a.Dirs.Config); err != nil {
		return nil, err
	}
	a.config, a.Redactor = a.user, redact.New(redactionKey(a.Dirs.State))
	a.Keys = keys.New(keys.Options{ConfigDir: a.Dirs.Config, Dotenv: a.approvedKeys, Learn: a.Redactor.Learn})
	a.Providers, err = provider.New(provider.Options{
		Custom: a.user.Providers.Custom, Keys: a.Keys, RunKeyCommand: a.runKeyCommand, Learn: a.Redactor.Learn,
	})
	if err != nil {
		return nil, err
	}
	a.keyVariables = a.Providers.KeyVariables()
	a.Redactor.Learn(sandbox.Stripped(a.isKeyVariable)...)
	return a, nil
}

// Open reads the user's and the project's settings. It asks no keychain,
// starts no process and scans no tree.
func Open(o Options) (*App, error) { return open(o, "") }

func open(o Options, start string) (*App, error) {
	a, err := openUser(o.Dirs)
	if err == nil {
		err = a.openProject(o, start)
	}
	if err != nil {
		return nil, usageError{err}
	}
	return a, nil
}

// openProject works on the files around start, if that is set, under the settings of o.Dir's project.
func (a *App) openProject(o Options, start string) (err error) {
	a.options = o
	if a.root, err = workspace.FindRoot(cmp.Or(o.Dir, ".")); err != nil {
		return err
	}
	a.Sessions, a.treeState = session.Store{Dir: filepath.Join(a.stateDir(), "sessions")}, a.stateDir()
	if a.Workspace, err = workspace.Open(cmp.Or(start, o.Dir, "."), workspace.Options{}); err != nil {
		return err
	}
	if err = a.Reload(); err == nil {
		err = a.configure()
	}
	if err != nil {
		a.Close()
	}
	return err
}

// Close releases what the conversations shared. Close them first.
func (a *App) Close() {
	a.mu.Lock()
	closers := a.closers
	a.closers = nil
	a.mu.Unlock()
	for _, release := range slices.Backward(closers) {
		release()
	}
	if a.Workspace != nil {
		_ = a.Workspace.Close()
	}
}

func (a *App) stateDir() string { return a.Dirs.ProjectState(a.root) }

func (a *App) isKeyVariable(name string) bool { return slices.Contains(a.keyVariables, name) }

// redactionKey is kept, so that a placeholder in a resumed conversation still
// stands for its secret. Where it cannot be, one for this run does no harm.
func redactionKey(stateDir string) []byte {
	file := store.File[string]{Path: filepath.Join(stateDir, "redaction.json"), Version: 1}
	key, err := file.Load()
	if key == "" {
		key = rand.Text()
		if err == nil {
			_ = file.Update(func(stored *string) error {
				*stored = cmp.Or(*stored, key)
				key = *stored
				return nil
			})
		}
	}
	return []byte(key)
}

// shared returns the App's one value of type T, made on first use. The
// function that create returns, if any, runs at Close.
func shared[T any](a *App, create func() (T, func())) T {
	a.mu.Lock()
	get, ok := a.values[reflect.TypeFor[T]()].(func() T)
	if !ok {
		get = sync.OnceValue(func() T {
			value, release := create()
			if release != nil {
				a.mu.Lock()
				defer a.mu.Unlock()
				a.closers = append(a.closers, release)
			}
			return value
		})
		a.values[reflect.TypeFor[T]()] = get
	}
	a.mu.Unlock()
	return get()
}
