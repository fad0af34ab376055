package tree

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// fataler is what tests and rapid's checks have in common.
type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func put(t fataler, top, rel, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(top, rel)), 0o755))
	must(t, os.WriteFile(filepath.Join(top, rel), []byte(text), 0o644))
}

// watched returns a tree that watches up to limit folders.
func watched(t *testing.T, top string, limit int) *Tree {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is watched")
	}
	tree := New(top)
	t.Cleanup(tree.Close)
	tree.mu.Lock()
	defer tree.mu.Unlock()
	tree.watch()
	tree.watcher.limit = limit
	return tree
}

func paths(t fataler, tree *Tree) (all []string) {
	t.Helper()
	top, err := tree.Snapshot(context.Background())
	must(t, err)
	Added(nil, top, func(parent *Dir, e Entry) { all = append(all, parent.Join(e.Name)) })
	slices.Sort(all)
	return all
}

func changes(t fataler, tree *Tree, since Cursor) Changes {
	t.Helper()
	c, err := tree.Changes(context.Background(), since)
	must(t, err)
	return c
}

// onDisk describes every entry by a plain walk.
func onDisk(top string) map[string]string {
	found := map[string]string{}
	_ = fs.WalkDir(os.DirFS(top), ".", func(rel string, e fs.DirEntry, _ error) error {
		if info, _ := e.Info(); rel != "." {
			text, _ := os.ReadFile(filepath.Join(top, rel))
			found[rel] = info.Mode().String() + string(text)
		}
		return nil
	})
	return found
}

func TestEveryAnswerIsCurrent(t *testing.T) {
	for _, limit := range []int{0, 3, 1000} {
		t.Run(fmt.Sprint(limit, " watches"), func(t *testing.T) {
			top, away := t.TempDir(), t.TempDir()
			tree := watched(t, top, limit)
			before, cursor, n := onDisk(top), changes(t, tree, Cursor{}).Next, 0
			anyPath := rapid.Custom(func(t *rapid.T) string {
				names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 1, 3).Draw(t, "names")
				return filepath.Join(rapid.SampledFrom([]string{top, top, top, away}).Draw(t, "top"), filepath.Join(names...))
			})
			rapid.Check(t, func(t *rapid.T) {
				t.Repeat(map[string]func(*rapid.T){
					"write":  func(t *rapid.T) { n++; _ = os.WriteFile(anyPath.Draw(t, "file"), []byte(strconv.Itoa(n)), 0o644) },
					"mkdir":  func(t *rapid.T) { _ = os.MkdirAll(anyPath.Draw(t, "folder"), 0o755) },
					"remove": func(t *rapid.T) { _ = os.RemoveAll(anyPath.Draw(t, "path")) },
					"rename": func(t *rapid.T) { _ = os.Rename(anyPath.Draw(t, "from"), anyPath.Draw(t, "to")) },
					"chmod":  func(t *rapid.T) { n++; _ = os.Chmod(anyPath.Draw(t, "path"), fs.FileMode(0o700+n%64)) },
					"ask": func(t *rapid.T) {
						now, c := onDisk(top), changes(t, tree, cursor)
						if got, want := paths(t, tree), slices.Sorted(maps.Keys(now)); !slices.Equal(got, want) {
							t.Fatalf("snapshot %q, want %q", got, want)
						}
						if c.Everything != (limit == 0) {
							t.Fatalf("Everything is %v", c.Everything)
						}
						for _, rel := range slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(before)) {
							told := slices.ContainsFunc(c.Paths, func(p string) bool { return strings.HasPrefix(rel+"/", p+"/") })
							if now[rel] != before[rel] && !told && !c.Everything {
								t.Fatalf("%s changed, and is not in %q", rel, c.Paths)
							}
						}
						before, cursor = now, c.Next
					},
				})
			})
		})
	}
}

func TestJournalNamesOnlyWhatChanged(t *testing.T) {
	top := t.TempDir()
	put(t, top, "a/b/one", "")
	put(t, top, "c/two", "")
	tree := watched(t, top, 100)
	first := changes(t, tree, Cursor{})
	snapshot := tree.top
	put(t, top, "a/b/one", "new")
	second := changes(t, tree, first.Next)
	if !first.Everything || second.Everything || !slices.Equal(second.Paths, []string{"a/b/one"}) || tree.top != snapshot {
		t.Errorf("first %v, second %v", first, second)
	}
	if c := changes(t, tree, second.Next); c.Everything || c.Paths != nil {
		t.Errorf("nothing changed, yet %v", c)
	}
	put(t, top, "a/b/one", "again")
	put(t, top, "d/e/f", "")
	for _, cursor := range []Cursor{first.Next, second.Next} {
		if c := changes(t, tree, cursor); !slices.Equal(c.Paths, []string{"a/b/one", "d"}) {
			t.Errorf("got %v", c)
		}
	}
	was, _ := snapshot.Lookup("c")
	if now, _ := tree.top.Lookup("c"); now.Dir != was.Dir {
		t.Error("an unchanged folder was replaced")
	}
}

func TestFullJournalSaysEverything(t *testing.T) {
	var j journal
	j.add("")
	start := j.since(Cursor{}).Next
	for i := range maxJournal + 1 {
		j.add(strconv.Itoa(i))
	}
	if c := j.since(start); !c.Everything || j.since(c.Next).Everything {
		t.Errorf("got %v", c.Everything)
	}
}

func TestLostEventsCauseARescan(t *testing.T) {
	top := t.TempDir()
	put(t, top, "a/x", "")
	put(t, top, "a/y", "")
	put(t, top, "b/z", "")
	tree := watched(t, top, 100)
	cursor := changes(t, tree, Cursor{}).Next
	text, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	must(t, err)
	queue, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	tree.mu.Lock() // keeps the events in the kernel's queue
	for i := range queue + 100_000/16 {
		must(t, os.Chmod(filepath.Join(top, "a", "xy"[i%2:i%2+1]), 0o600))
	}
	put(t, top, "b/.env", "")
	tree.mu.Unlock()
	c := changes(t, tree, cursor)
	if !c.Everything || !slices.Contains(paths(t, tree), "b/.env") {
		t.Errorf("%v, %q", c, paths(t, tree))
	}
	put(t, top, "b/z", "new")
	if c := changes(t, tree, c.Next); !slices.Equal(c.Paths, []string{"b/z"}) {
		t.Errorf("not watched again: %v", c)
	}
}

func TestWatchingStartsOnlyWhenItPays(t *testing.T) {
	small, large := t.TempDir(), t.TempDir()
	put(t, small, "a/b", "")
	for i := range rescanAllowance / folderCost {
		must(t, os.Mkdir(filepath.Join(large, strconv.Itoa(i)), 0o755))
	}
	for _, c := range []struct {
		top   string
		calls int
		want  bool
	}{{small, 50, false}, {small, 1000, true}, {large, 1, true}} {
		tree := New(c.top)
		for range c.calls {
			paths(t, tree)
		}
		if tree.Close(); tree.top == nil || tree.watcher.top().isSettled() != (c.want && runtime.GOOS == "linux") {
			t.Errorf("after %d calls, want watched: %v", c.calls, c.want)
		}
	}
}

func TestInterruptedScanLosesNothing(t *testing.T) {
	top := t.TempDir()
	put(t, top, "a/x", "")
	tree := watched(t, top, 100)
	paths(t, tree)
	put(t, top, "a/y", "")
	put(t, top, "b/z", "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tree.Snapshot(ctx); err == nil {
		t.Error("the scan went on")
	}
	if got := paths(t, tree); !slices.Equal(got, []string{"a", "a/x", "a/y", "b", "b/z"}) {
		t.Errorf("got %q", got)
	}
}

func TestSubscribersHearWithAndWithoutEvents(t *testing.T) {
	for _, limit := range []int{0, 100} {
		top := t.TempDir()
		tree := watched(t, top, limit)
		heard := make(chan *Dir, 1)
		stop := tree.Subscribe(func() {
			now, _ := tree.Snapshot(t.Context())
			select {
			case <-heard:
			default:
			}
			heard <- now
		})
		for _, rel := range []string{"a/one", "a/two", "a/b/three"} {
			put(t, top, rel, "")
			paths(t, tree) // another caller takes the events first
			for found := false; !found; {
				select {
				case now := <-heard:
					_, found = now.Lookup(rel)
				case <-time.After(time.Minute):
					t.Fatalf("no word of %s with %d watches", rel, limit)
				}
			}
		}
		stop()
	}
}
