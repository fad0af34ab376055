package keys

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"polycode/internal/polytest"
)

// keyringStore starts with a key for "a" in the file, and an empty keyring.
func keyringStore(t *testing.T) (*Store, *polytest.Keyring) {
	s, keyring := fileStore(t), polytest.NewKeyring(t)
	set(t, s, "a", "in-the-file")
	t.Setenv("POLYCODE_KEYCHAIN", "")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", keyring.Address)
	return s, keyring
}

func TestOrder(t *testing.T) {
	s, _ := keyringStore(t)
	var learned []string
	s.Learn = func(values ...string) { learned = append(learned, values...) }
	expect(t, s, "a", "in-the-file", FromFile)
	check(t, s.chain.set(t.Context(), "a", "in-the-keychain"))
	expect(t, s, "a", "in-the-keychain", FromKeychain)
	s.Dotenv = func() map[string]string { return map[string]string{"TEST_KEY": "in-dotenv"} }
	expect(t, s, "a", "in-dotenv", FromDotenv)
	polytest.Lacks(t, fmt.Sprint(os.Environ()), learned...)
	t.Setenv("TEST_KEY", "in-a-variable")
	expect(t, s, "a", "in-a-variable", FromEnvironment)
	polytest.Contains(t, fmt.Sprint(learned), "[in-the-file in-the-keychain in-dotenv in-a-variable]")
}

func TestKeychainLeavesNoOlderCopy(t *testing.T) {
	s, _ := keyringStore(t)
	set(t, s, "a", "older")
	polytest.Contains(t, set(t, s, "a", "newer"), "the keychain")
	expect(t, s, "a", "newer", FromKeychain)
	file, err := os.ReadFile(s.file.Path)
	check(t, err)
	polytest.Lacks(t, string(file), "in-the-file", "newer")
	check(t, s.Remove(t.Context(), "a"))
	expect(t, s, "a", "", "")
}

func TestLockedKeychain(t *testing.T) {
	s, keyring := keyringStore(t)
	set(t, s, "b", "locked-away")
	keyring.Lock()
	expect(t, s, "a", "in-the-file", FromFile)
	expect(t, s, "b", "", "")
	polytest.Contains(t, s.Trouble(), "locked; unlock it")

	// A copy in the file would lose to the old key once the keychain is unlocked.
	_, err := s.Set(t.Context(), "b", "newer")
	polytest.Contains(t, fmt.Sprint(err), "is locked")
	polytest.Contains(t, fmt.Sprint(s.Remove(t.Context(), "b")), "is locked")
	polytest.Contains(t, set(t, s, "c", "new"), s.file.Path)
}

func TestHangingKeychain(t *testing.T) {
	s, keyring := keyringStore(t)
	check(t, keyring.Daemon.Signal(syscall.SIGSTOP))
	expect(t, s, "a", "in-the-file", FromFile)
	polytest.Contains(t, s.Trouble(), "does not answer")
	_, err := s.Set(t.Context(), "b", "value")
	polytest.Contains(t, fmt.Sprint(err), "POLYCODE_KEYCHAIN=off")
}

func TestMissingKeychain(t *testing.T) {
	s := fileStore(t)
	t.Setenv("POLYCODE_KEYCHAIN", "")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/none")
	polytest.Contains(t, set(t, s, "a", "value"), s.file.Path)
	expect(t, s, "a", "value", FromFile)
}
