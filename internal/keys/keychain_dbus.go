//go:build !darwin && !windows

package keys

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	keychainName = "Secret Service, default collection"

	secretsBus        = "org.freedesktop.secrets"
	secretsRoot       = dbus.ObjectPath("/org/freedesktop/secrets")
	defaultCollection = secretsRoot + "/aliases/default"
	secretsAPI        = "org.freedesktop.Secret."
	noPrompt          = dbus.ObjectPath("/")
)

// systemKeychain speaks to the Secret Service directly, because go-keyring
// launches a bus where there is none and waits on unlock dialogs.
type systemKeychain struct{}

type secret struct {
	Session           dbus.ObjectPath
	Parameters, Value []byte
	ContentType       string
}

type bus struct {
	*dbus.Conn
	ctx context.Context
}

// connect returns a connection that closes when ctx ends.
func connect(ctx context.Context) (bus, error) {
	address := os.Getenv("DBUS_SESSION_BUS_ADDRESS")
	if dir := os.Getenv("XDG_RUNTIME_DIR"); address == "" && dir != "" {
		address = "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(dir, "bus"))
	}
	if !strings.HasPrefix(address, "unix:") { // secrets cross the bus in the clear
		return bus{}, errMissing
	}
	conn, err := dbus.Connect(address, dbus.WithContext(ctx))
	return bus{conn, ctx}, err
}

func (b bus) call(path dbus.ObjectPath, method string, args ...any) *dbus.Call {
	return b.Object(secretsBus, path).CallWithContext(b.ctx, secretsAPI+method, 0, args...)
}

func (b bus) openSession() (session dbus.ObjectPath, err error) {
	var output dbus.Variant
	err = b.call(secretsRoot, "Service.OpenSession", "plain", dbus.MakeVariant("")).Store(&output, &session)
	return session, err
}

func attributes(name string) map[string]string {
	return map[string]string{"service": service, "username": name}
}

// search connects and returns at least one item, or an error.
func search(ctx context.Context, name string) (bus, []dbus.ObjectPath, error) {
	var open, locked []dbus.ObjectPath
	b, err := connect(ctx)
	if err == nil {
		err = b.call(secretsRoot, "Service.SearchItems", attributes(name)).Store(&open, &locked)
	}
	switch {
	case err != nil || len(open) > 0:
		return b, open, err
	case len(locked) > 0:
		return b, nil, errLocked
	}
	return b, nil, errMissing
}

func (systemKeychain) usable(ctx context.Context) error {
	b, err := connect(ctx)
	if err != nil {
		return err
	}
	var locked bool
	err = b.Object(secretsBus, defaultCollection).StoreProperty(secretsAPI+"Collection.Locked", &locked)
	if locked {
		return errLocked
	}
	return err
}

func (systemKeychain) get(ctx context.Context, name string) (string, error) {
	b, items, err := search(ctx, name)
	if err != nil {
		return "", err
	}
	session, err := b.openSession()
	if err != nil {
		return "", err
	}
	var s secret
	err = b.call(items[0], "Item.GetSecret", session).Store(&s)
	return string(s.Value), err
}

func (systemKeychain) set(ctx context.Context, name, value string) error {
	b, err := connect(ctx)
	if err != nil {
		return err
	}
	session, err := b.openSession()
	if err != nil {
		return err
	}
	properties := map[string]dbus.Variant{
		secretsAPI + "Item.Label":      dbus.MakeVariant(service + ": " + name),
		secretsAPI + "Item.Attributes": dbus.MakeVariant(attributes(name)),
	}
	s := secret{Session: session, Value: []byte(value), ContentType: "text/plain"}
	var item, prompt dbus.ObjectPath
	err = b.call(defaultCollection, "Collection.CreateItem", properties, s, true).Store(&item, &prompt)
	if err == nil && prompt != noPrompt {
		return errLocked
	}
	return err
}

func (systemKeychain) remove(ctx context.Context, name string) error {
	b, items, err := search(ctx, name)
	for _, item := range items {
		var prompt dbus.ObjectPath
		if b.call(item, "Item.Delete").Store(&prompt) != nil || prompt != noPrompt {
			return errLocked
		}
	}
	return err
}
