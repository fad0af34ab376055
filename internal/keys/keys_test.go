package keys

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileStore(t *testing.T) *Store {
	t.Setenv("POLYCODE_KEYCHAIN", "off")
	return New(Options{ConfigDir: t.TempDir() + "/config"})
}

func set(t *testing.T, s *Store, name, value string) (where string) {
	t.Helper()
	where, err := s.Set(t.Context(), name, value)
	check(t, err)
	return where
}

func expect(t *testing.T, s *Store, name, value, source string) {
	t.Helper()
	key, err := s.Get(t.Context(), name, "TEST_KEY")
	check(t, err)
	if key.Value != value || key.Source != source {
		t.Errorf("got %q from %q, want %q from %q", key.Value, key.Source, value, source)
	}
	if value != "" && strings.Contains(fmt.Sprintf("%v %+v %s", key, key, key), value) {
		t.Error("printing a key shows its value")
	}
}

func TestStoredFormat(t *testing.T) {
	t.Setenv("POLYCODE_KEYCHAIN", "off")
	expect(t, New(Options{ConfigDir: "testdata"}), "openai", "stored-in-version-1", FromFile)
}

func TestFile(t *testing.T) {
	s := fileStore(t)
	var group sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		group.Go(func() { set(t, New(s.Options), name, " value-"+name+"\r\n") })
	}
	group.Wait()
	info, err := os.Stat(s.file.Path)
	check(t, err)
	if info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file's mode is %v", info.Mode())
	}
	check(t, s.Remove(t.Context(), "a"))
	if err := s.Remove(t.Context(), "a"); !errors.Is(err, ErrNotStored) {
		t.Errorf("got %v", err)
	}
	for _, bad := range []string{" ", strings.Repeat("x", MaxSize+1)} {
		if _, err := s.Set(t.Context(), "a", bad); err == nil {
			t.Errorf("stored a key of %d bytes", len(bad))
		}
	}
	expect(t, s, "a", "", "")
	for _, name := range []string{"b", "c", "d"} {
		expect(t, s, name, "value-"+name, FromFile)
	}
}

func TestDamagedFileIsNeitherQuotedNorReplaced(t *testing.T) {
	s := fileStore(t)
	set(t, s, "a", "value")
	const damaged = `{"version": 1, "data": {"a": precious`
	check(t, os.WriteFile(s.file.Path, []byte(damaged), 0o600))
	_, err := s.Set(t.Context(), "b", "value")
	if text := fmt.Sprint(err); !strings.Contains(text, s.file.Path) || strings.Contains(text, "precious") {
		t.Errorf("got %v", err)
	}
	if kept, _ := os.ReadFile(s.file.Path); string(kept) != damaged {
		t.Errorf("the file now holds %s", kept)
	}
}
