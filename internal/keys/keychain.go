package keys

import (
	"context"
	"errors"
	"os"
	"time"
)

const (
	service     = "polycode"
	lookupLimit = 2 * time.Second
	changeLimit = 5 * time.Second
)

var (
	errMissing = errors.New("not in the keychain")
	errLocked  = errors.New("the keychain is locked")
	errSilent  = errors.New("the keychain does not answer")
)

// keychain is the system's secret store. get and remove return errLocked only
// for a key that it holds.
type keychain interface {
	usable(ctx context.Context) error
	get(ctx context.Context, name string) (string, error)
	set(ctx context.Context, name, value string) error
	remove(ctx context.Context, name string) error
}

// ask bounds one keychain operation. After a timeout the keychain is skipped
// for a while, so that a start that looks for ten keys waits only once.
func (s *Store) ask(ctx context.Context, limit time.Duration, op func(context.Context, string) (string, error), name string) (string, error) {
	if os.Getenv("POLYCODE_KEYCHAIN") == "off" {
		return "", errMissing
	}
	s.mu.Lock()
	silent := time.Now().Before(s.silentUntil)
	s.mu.Unlock()
	if silent {
		return "", errSilent
	}

	type answer struct {
		value string
		err   error
	}
	answered := make(chan answer, 1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		value, err := op(ctx, name)
		answered <- answer{value, err}
	}()
	select {
	case a := <-answered:
		return a.value, a.err
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(limit):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.silentUntil = time.Now().Add(time.Minute)
		return "", errSilent
	}
}
