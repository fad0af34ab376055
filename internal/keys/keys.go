// Package keys finds and stores API keys.
package keys

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"polycode/internal/store"
)

// MaxSize is the longest value that Set accepts.
const MaxSize = 64 << 10

// Where a key comes from, in the order of precedence. The last two also name the backends.
const (
	FromEnvironment = "environment"
	FromDotenv      = ".env"
	FromKeychain    = "keychain"
	FromFile        = "file"
)

// ErrNotStored is returned by Remove when there was nothing to remove.
var ErrNotStored = errors.New("no key is stored under that name; see `poly keys list`")

// Key is a secret and its origin. Variable is set if one held it.
type Key struct{ Value, Source, Variable string }

// String leaves the value out, so that no log or error can print it by accident.
func (k Key) String() string { return strings.TrimSpace(k.Source + " " + k.Variable) }

// Options configures a Store. The functions may be nil.
type Options struct {
	ConfigDir string
	Dotenv    func() map[string]string // the project's .env, once the user has approved it
	Learn     func(values ...string)   // is told each key that is found or set
}

// Store is safe for concurrent use.
type Store struct {
	Options
	file  store.File[map[string]string]
	chain keychain

	mu          sync.Mutex
	locked      bool      // a wanted key is in a locked keychain
	silentUntil time.Time // the keychain timed out, and is left alone until then
}

// New touches neither the disk nor the keychain.
func New(o Options) *Store {
	return &Store{
		Options: o,
		file:    store.File[map[string]string]{Path: filepath.Join(o.ConfigDir, "credentials.json"), Version: 1},
		chain:   systemKeychain{},
	}
}

// Get returns the first key in the environment, the approved .env, the
// keychain or the file, or the zero Key. It never prompts.
func (s *Store) Get(ctx context.Context, name string, envVars ...string) (Key, error) {
	if key := s.FromVariables(envVars...); key.Value != "" {
		return key, nil
	}
	if value, err := s.ask(ctx, lookupLimit, s.chain.get, name); err == nil {
		return s.found(Key{Value: value, Source: FromKeychain}), nil
	} else if errors.Is(err, errLocked) {
		s.mu.Lock()
		s.locked = true
		s.mu.Unlock()
	}
	if err := ctx.Err(); err != nil {
		return Key{}, err
	}
	stored, err := s.file.Load()
	if err != nil || stored[name] == "" {
		return Key{}, err
	}
	return s.found(Key{Value: stored[name], Source: FromFile}), nil
}

// FromVariables is Get for the environment and the approved .env alone.
func (s *Store) FromVariables(names ...string) Key {
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return s.found(Key{value, FromEnvironment, name})
		}
	}
	if s.Dotenv != nil && len(names) > 0 {
		vars := s.Dotenv()
		for _, name := range names {
			if value := strings.TrimSpace(vars[name]); value != "" {
				return s.found(Key{value, FromDotenv, name})
			}
		}
	}
	return Key{}
}

func (s *Store) found(key Key) Key {
	if s.Learn != nil {
		s.Learn(key.Value)
	}
	return key
}

// Set stores a key in the keychain if that is usable, else in the file, and
// says where. No older copy is left to take precedence over it.
func (s *Store) Set(ctx context.Context, name, value string) (where string, err error) {
	value = strings.TrimSpace(value)
	if value == "" {
		return "", errors.New("the key is empty")
	}
	if len(value) > MaxSize {
		return "", fmt.Errorf("the key is longer than %d KiB", MaxSize>>10)
	}
	s.found(Key{Value: value})
	set := func(ctx context.Context, name string) (string, error) { return "", s.chain.set(ctx, name, value) }
	if _, err := s.ask(ctx, changeLimit, set, name); err == nil {
		_, err = s.removeFromFile(name)
		return "the keychain (" + keychainName + ")", err
	}
	if _, err := s.removeFromKeychain(ctx, name); err != nil {
		return "", err
	}
	return s.file.Path, s.file.Update(func(stored *map[string]string) error {
		if *stored == nil {
			*stored = map[string]string{}
		}
		(*stored)[name] = value
		return nil
	})
}

// Remove deletes a key from the keychain and the file.
func (s *Store) Remove(ctx context.Context, name string) error {
	inFile, errFile := s.removeFromFile(name)
	inKeychain, errKeychain := s.removeFromKeychain(ctx, name)
	if err := errors.Join(errFile, errKeychain); err != nil || inFile || inKeychain {
		return err
	}
	return ErrNotStored
}

func (s *Store) removeFromFile(name string) (removed bool, err error) {
	if stored, err := s.file.Load(); err != nil || stored[name] == "" {
		return false, err
	}
	return true, s.file.Update(func(stored *map[string]string) error {
		delete(*stored, name)
		return nil
	})
}

func (s *Store) removeFromKeychain(ctx context.Context, name string) (removed bool, err error) {
	remove := func(ctx context.Context, name string) (string, error) { return "", s.chain.remove(ctx, name) }
	switch _, err := s.ask(ctx, changeLimit, remove, name); {
	case errors.Is(err, errLocked):
		return false, fmt.Errorf("the keychain holds a key for %s and is locked; unlock it and try again", name)
	case errors.Is(err, errSilent):
		return false, fmt.Errorf("%w; restart it, or set POLYCODE_KEYCHAIN=off to use only %s", err, s.file.Path)
	default:
		return err == nil, ctx.Err()
	}
}

// Backend says where Set would store a key: FromKeychain or FromFile, and its location.
func (s *Store) Backend(ctx context.Context) (name, location string) {
	usable := func(ctx context.Context, _ string) (string, error) { return "", s.chain.usable(ctx) }
	if _, err := s.ask(ctx, lookupLimit, usable, ""); err == nil {
		return FromKeychain, keychainName
	}
	return FromFile, s.file.Path
}

// Trouble says why Get may have missed a key that is in the keychain, or is "".
func (s *Store) Trouble() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.locked:
		return "the keychain holds a key but is locked; unlock it"
	case !s.silentUntil.IsZero():
		return errSilent.Error()
	}
	return ""
}
