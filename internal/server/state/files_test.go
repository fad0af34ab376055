package state

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"polycode/internal/polytest"
	"polycode/internal/session"
)

// checkFixture reads what both fixtures of version 1 hold.
func checkFixture(t *testing.T, s Store) {
	t.Helper()
	log, err := s.Open(t.Context(), "f1", "abc")
	must(t, err)
	defer log.Close()
	saved, err := s.Saved(t.Context())
	must(t, err)
	spent, err := s.Spend(t.Context(), "f1", time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), 0)
	must(t, err)
	if title := session.Title(log.Records()); title != "hello" || saved != (Saved{"b", "d", "e"}) || spent != 1.5 {
		t.Error(title, saved, spent)
	}
}

func TestFilesOfVersion1Open(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/files-v1")))
	s, err := OpenFiles(dir, t.TempDir())
	must(t, err)
	checkFixture(t, s)
}

func TestRateTableIsBounded(t *testing.T) {
	var table windows
	for i := range maxWindows + 10 {
		table.hit(strconv.Itoa(i), time.Hour)
	}
	if len(table.open) != maxWindows || len(table.queue) != maxWindows {
		t.Errorf("%d windows, %d queued", len(table.open), len(table.queue))
	}
	if w := table.hit(strconv.Itoa(maxWindows), time.Hour); w.Hits != 2 {
		t.Errorf("a recent client has %d hits", w.Hits)
	}
}

func TestAuditRotatesAndStaysOutOfGit(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{".polycode/config.json": "{}"})
	p.Commit()
	s, err := OpenFiles(t.TempDir(), p.Dir)
	must(t, err)
	s.(*files).audit.maxSize = 250 // two lines
	for i := range 40 {
		must(t, s.Audit(t.Context(), Entry{RequestID: fmt.Sprint("r", i)}))
	}
	polytest.Contains(t, p.Read(".polycode/audit.jsonl"), `"r38"`, `"r39"`)
	polytest.Contains(t, p.Read(".polycode/audit.jsonl.9"), `"r20"`, `"r21"`)
	if status := p.Git("status", "--porcelain"); status != "" || p.Has(".polycode/audit.jsonl.10") {
		t.Errorf("git sees %q, or there are too many files", status)
	}
	if info, _ := os.Stat(filepath.Join(p.Dir, ".polycode/audit.jsonl")); info.Mode().Perm() != 0o600 {
		t.Error(info.Mode())
	}
}

func TestAuditFollowsNoLink(t *testing.T) {
	for link, target := range map[string]string{".polycode": "docs", ".polycode/audit.jsonl": "../docs/audit.jsonl"} {
		p := polytest.NewProject(t, map[string]string{"docs/audit.jsonl": "mine"})
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(p.Dir, link)), 0o755))
		must(t, os.Symlink(target, filepath.Join(p.Dir, link)))
		s, err := OpenFiles(t.TempDir(), p.Dir)
		must(t, err)
		if err := s.Audit(t.Context(), Entry{}); err == nil || !strings.Contains(err.Error(), filepath.Base(link)) || s.Check(t.Context()) == nil {
			t.Errorf("%s as a link: %v", link, err)
		}
		if text := p.Read("docs/audit.jsonl"); text != "mine" {
			t.Errorf("the target became %q", text)
		}
	}
}
