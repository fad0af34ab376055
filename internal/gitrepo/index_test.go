package gitrepo

import (
	"crypto/sha1"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

// history commits several versions of similar files, so that a pack has deltas.
const history = `; mkdir d; for i in 1 2 3; do seq $i 900 > d/a; seq 1 90$i > d/b; echo $i > "d-é"; git add -A; git commit -qm $i; done; `

func inShell(t testing.TB, dir, script string) string {
	t.Helper()
	polytest.NeedProgram(t, "git")
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a", "EMAIL=a@example.com"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func TestIndexAndBlobsAgreeWithGit(t *testing.T) {
	for name, script := range map[string]string{
		"loose":         "git init -q" + history,
		"version 4":     "git init -q" + history + "git update-index --index-version 4",
		"split":         "git init -q" + history + "git config splitIndex.maxPercentChange 100; git update-index --split-index; git rm -q d/a; echo 1 | tee c > d/b; git add -A",
		"offset deltas": "git init -q" + history + "git gc -q; git checkout -q HEAD~2",
		"named deltas":  "git init -q" + history + "git -c repack.useDeltaBaseOffset=false gc -q; git checkout -q HEAD~2",
		"SHA-256":       "git init -q --object-format=sha256" + history + "git gc -q",
		"worktree":      "git init -q ../main; cd ../main" + history + "git worktree add -q ../work",
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "work")
			_ = os.Mkdir(dir, 0o755)
			inShell(t, dir, script)
			want := inShell(t, dir, "git ls-files -sz; echo > later; git add -N later")
			repo := Find(filepath.Join(dir, "d"))
			index, err := repo.ReadIndex()
			if err != nil {
				t.Fatal(err)
			}
			var got strings.Builder
			for _, e := range index.entries {
				fmt.Fprintf(&got, "%o %x 0\t%s\x00", e.Mode, e.ID, e.Path)
				file, _ := os.ReadFile(filepath.Join(dir, e.Path))
				if blob, err := repo.ReadBlob(e); err != nil || string(blob) != string(file) || !e.Matches(file) || e.Matches(append(file, 'x')) {
					t.Errorf("%s: %.20q, %v", e.Path, blob, err)
				}
			}
			if _, ok := index.Lookup("d/b"); got.String() != want || !ok || len(index.Under("d")) != strings.Count(want, "\td/") {
				t.Errorf("got %q\nwant %q", got.String(), want)
			}
		})
	}
}

func TestSwappedObjectIsRefused(t *testing.T) {
	dir := t.TempDir()
	inShell(t, dir, "git init -q"+history+`o() { git rev-parse :$1 | sed 's|..|.git/objects/&/|'; }; mv -f $(o d/a) $(o d/b)`)
	index, _ := At(dir).ReadIndex()
	for _, e := range index.Under("d") {
		if blob, err := At(dir).ReadBlob(e); err == nil {
			t.Errorf("%s: %.20q", e.Path, blob)
		}
	}
}

func FuzzIndex(f *testing.F) {
	dir := f.TempDir()
	for _, script := range []string{"git init -q; touch a ab; git add -A", "git update-index --index-version 4", "git update-index --split-index"} {
		f.Add([]byte(inShell(f, dir, script+"; cat .git/index")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if entries, link, ok := parseIndex(data, sha1.Size); ok && len(link) > sha1.Size {
			set, _, ok := setBits(link[sha1.Size:], len(entries))
			if ok && len(set) > len(entries) {
				t.Fatalf("%d bits for %d entries", len(set), len(entries))
			}
		}
	})
}

func FuzzDelta(f *testing.F) {
	f.Add([]byte("base"), []byte("\x04\x05\x90\x04\x01!"))
	f.Fuzz(func(t *testing.T, base, delta []byte) {
		if out, err := applyDelta(base, delta); err == nil && len(out) > len(delta)*max(len(base), 1) {
			t.Fatalf("%d bytes out of %d and %d", len(out), len(base), len(delta))
		}
	})
}
