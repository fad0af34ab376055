package polytest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// Keyring is an unlocked gnome-keyring on a bus of its own.
type Keyring struct {
	Address string // for DBUS_SESSION_BUS_ADDRESS
	Daemon  *os.Process

	t   testing.TB
	bus *dbus.Conn
}

// NewKeyring starts a Keyring that stops with the test.
func NewKeyring(t testing.TB) *Keyring {
	t.Helper()
	busProgram, keyringProgram := NeedProgram(t, "dbus-daemon"), NeedProgram(t, "gnome-keyring-daemon")
	k, home := &Keyring{t: t}, t.TempDir()
	start := func(cmd *exec.Cmd) {
		cmd.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "DBUS_SESSION_BUS_ADDRESS=" + k.Address}
		k.must(cmd.Start())
		t.Cleanup(func() {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		})
	}
	// The bus knows no services, so it starts nothing by itself.
	config := filepath.Join(home, "bus.conf")
	k.must(os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>unix:dir=`+os.TempDir()+`</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))
	bus := exec.Command(busProgram, "--nofork", "--print-address", "--config-file", config)
	printed, err := bus.StdoutPipe()
	k.must(err)
	start(bus)
	address, err := bufio.NewReader(printed).ReadString('\n')
	k.must(err)
	k.Address = strings.TrimSpace(address)
	socket, _, _ := strings.Cut(strings.TrimPrefix(k.Address, "unix:path="), ",")
	t.Cleanup(func() { _ = os.Remove(socket) })

	daemon := exec.Command(keyringProgram, "--foreground", "--unlock", "--components=secrets")
	daemon.Stdin = strings.NewReader("password")
	start(daemon)
	k.Daemon = daemon.Process
	k.bus, err = dbus.Connect(k.Address)
	k.must(err)
	t.Cleanup(func() { k.bus.Close() })
	Eventually(t, "the keyring", func() bool {
		locked, err := k.bus.Object(secretsBus, defaultKeyring).GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
	return k
}

const (
	secretsBus     = "org.freedesktop.secrets"
	defaultKeyring = dbus.ObjectPath("/org/freedesktop/secrets/aliases/default")
)

func (k *Keyring) must(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

// Lock locks the keyring, as a screen saver does.
func (k *Keyring) Lock() {
	k.t.Helper()
	k.must(k.bus.Object(secretsBus, "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{defaultKeyring}).Err)
}
