package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestUpdatesAreNotLost(t *testing.T) {
	f := File[int]{Path: filepath.Join(t.TempDir(), "new", "n.json"), Version: 1}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if err := f.Update(func(n *int) error { *n++; return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	_ = f.Update(func(n *int) error { *n = 0; return errors.New("abandoned") })
	if n, err := f.Load(); n != 8 {
		t.Fatal(n, err)
	}
	if info, _ := os.Stat(f.Path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Error(info.Mode())
	}
}

func TestUnreadableFileIsNotReplaced(t *testing.T) {
	f := File[[]string]{Path: filepath.Join(t.TempDir(), "f.json"), Version: 1}
	for text, want := range map[string]string{
		`{"version": 2, "data": 1}`: "upgrade", `{"version": 1, "data": ["a"`: "damaged", `{"data": []}`: "damaged", ``: "damaged",
	} {
		errWrite := WriteFile(f.Path, []byte(text))
		err := f.Update(func(*[]string) error { return nil })
		if after, _ := os.ReadFile(f.Path); errWrite != nil || err == nil || !strings.Contains(err.Error(), want) || string(after) != text {
			t.Errorf("%s: %v", text, errors.Join(errWrite, err))
		}
	}
}

func TestFileEditedByHand(t *testing.T) {
	f := File[[]string]{Path: filepath.Join(t.TempDir(), "f.json"), Version: 1}
	errWrite := WriteFile(f.Path, []byte("\ufeff{\"version\": 1, \"data\": [\r\n\"a\",\r\n// \"b\"\r\n]}"))
	if got, err := f.Load(); len(got) != 1 {
		t.Error(got, errWrite, err)
	}
}
