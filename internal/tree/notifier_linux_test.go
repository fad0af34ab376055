package tree

import (
	"os"
	"testing"
)

func TestFileSystemsWithoutEventsAreNotWatched(t *testing.T) {
	n, _ := openNotifier()
	defer n.close()
	for path, want := range map[string]bool{"/proc": false, t.TempDir(): true} {
		h, err := OpenHandle(path)
		must(t, err)
		if _, ok := n.add(h); ok != want {
			t.Errorf("%s: watched is %v", path, ok)
		}
		h.Close()
	}
}

// BenchmarkWatchAndClose would also run out of instances if close leaked them.
func BenchmarkWatchAndClose(b *testing.B) {
	h, err := OpenHandle(os.TempDir())
	must(b, err)
	defer h.Close()
	for b.Loop() {
		n, _ := openNotifier()
		if n == nil {
			b.Fatal("no inotify instance is left")
		}
		n.add(h)
		n.close()
	}
}
