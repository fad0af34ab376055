//go:build darwin || windows

package keys

import (
	"context"
	"errors"

	"github.com/zalando/go-keyring"
)

const keychainName = "the system's credential store"

// systemKeychain is the macOS Keychain or the Windows Credential Manager.
type systemKeychain struct{}

func (systemKeychain) usable(context.Context) error {
	if _, err := keyring.Get(service, "probe"); !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	return nil
}

func (systemKeychain) get(_ context.Context, name string) (string, error) {
	return keyring.Get(service, name)
}

func (systemKeychain) set(_ context.Context, name, value string) error {
	return keyring.Set(service, name, value)
}

func (systemKeychain) remove(_ context.Context, name string) error {
	return keyring.Delete(service, name)
}
