package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"polycode/internal/polytest"
)

// runTurnToUndo plays steps as one turn of a new conversation.
func runTurnToUndo(t *testing.T, p *polytest.Project, prompt string, steps ...polytest.Step) {
	t.Helper()
	polytest.Sandbox(t)
	p.Use(polytest.NewModel(t, append(steps, polytest.Say("done"))...))
	p.Succeed("-p", prompt, "--mode", "yolo")
}

func TestUndoAndRedoAcrossRuns(t *testing.T) {
	for _, where := range []string{"in git", "outside git"} {
		t.Run(where, func(t *testing.T) {
			p := polytest.NewProject(t, map[string]string{"a.txt": "one\n", "locked/b.txt": "two\n", ".gitignore": "out\n"})
			if where == "in git" {
				p.Commit()
			}
			p.Write("untracked.txt", "mine\n")
			p.Unprivileged()
			runTurnToUndo(t, p, "first", polytest.Call("write", `{"path":"new/c.txt","content":"three\n"}`), polytest.Bash("rm locked/b.txt; chmod 555 locked"))
			runTurnToUndo(t, p, "second", polytest.Bash("echo more >>a.txt; rm untracked.txt; echo built >out"))
			runTurnToUndo(t, p, "a question", polytest.Bash("cat a.txt"))

			want := "Undid the file changes of \"second\".\nRestored:\n  a.txt\n  untracked.txt\nNot covered (ignored by git, or protected):\n  out\n"
			if got := p.Succeed("undo").Stdout; got != want {
				t.Errorf("got %q", got)
			}
			polytest.Contains(t, p.Succeed("undo").Stdout, `"first"`, "Removed:\n  new/\n  new/c.txt")
			if got := p.Read("a.txt") + p.Read("locked/b.txt") + p.Read("untracked.txt") + p.Read("out"); got != "one\ntwo\nmine\nbuilt\n" || p.Has("new") {
				t.Errorf("after undo: %q", got)
			}
			if out := p.Run("undo"); out.Code != exitFailed || out.Stderr != "poly: there is nothing to undo\n" {
				t.Errorf("got %+v", out)
			}
			p.Succeed("redo")
			polytest.Contains(t, p.Succeed("undo", "--redo").Stdout, `Redid the file changes of "second"`)
			if got := p.Read("a.txt") + p.Read("new/c.txt"); got != "one\nmore\nthree\n" || p.Has("untracked.txt") || p.Has("locked/b.txt") {
				t.Errorf("after redo: %q", got)
			}
		})
	}
}

func TestUndoAfterACommitNeedsAYes(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{"a.txt": "one\n"})
	p.Commit()
	runTurnToUndo(t, p, "change it", polytest.Bash("echo two >a.txt"))
	p.Commit()
	p.Stdin = "y\n"
	if out := p.Run("undo"); out.Code != exitFailed || p.Read("a.txt") != "two\n" {
		t.Errorf("got %+v", out)
	} else {
		polytest.Contains(t, out.Stderr, "HEAD has moved", "poly undo --yes")
	}
	p.Succeed("undo", "--yes")
	polytest.Contains(t, p.Git("status", "--short"), "M a.txt")
}

func TestUndoAfterAKill(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{"a.txt": "one\n", "b.txt": "two\n"})
	p.Use(polytest.NewModel(t, polytest.Bash("rm a.txt"), polytest.Bash("rm b.txt; touch STARTED; until [ -e killed ]; do sleep 0.05; done")))
	cmd := p.Command("-p", "task", "--mode", "yolo", "--sandbox", "local")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	polytest.Eventually(t, "a record of the running command", func() bool {
		return slices.ContainsFunc(checkpointStores(p), func(path string) bool {
			data, _ := os.ReadFile(path)
			return bytes.Contains(data, []byte("STARTED"))
		})
	})
	_ = cmd.Process.Kill()
	p.Write("killed", "")
	_ = cmd.Wait()
	p.Succeed("undo")
	if p.Read("a.txt")+p.Read("b.txt") != "one\ntwo\n" || p.Has("STARTED") || !p.Has("killed") {
		t.Error("a call was not undone, or a later file was")
	}
}

func TestUndoWithoutItsSnapshotDeletesNothing(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{"a.txt": "one\n"})
	runTurnToUndo(t, p, "task", polytest.Bash("echo two | tee a.txt b.txt"))
	stores := checkpointStores(p)
	if len(stores) != 1 || os.Remove(stores[0]) != nil {
		t.Fatalf("the stores are %q", stores)
	}
	if out := p.Run("undo"); out.Code != exitFailed || p.Read("a.txt")+p.Read("b.txt") != "two\ntwo\n" {
		t.Errorf("got %+v", out)
	}
}

func checkpointStores(p *polytest.Project) []string {
	stores, _ := filepath.Glob(filepath.Join(p.Home, ".local/state/polycode/projects/*/undo/checkpoints"))
	return stores
}

func TestAnAbandonedProjectsCheckpointsExpire(t *testing.T) {
	p := polytest.NewProject(t, nil)
	store := func(project string, days int) string {
		rel := "../home/.local/state/polycode/projects/" + project + "/undo/checkpoints"
		p.Write(rel, "polyundo")
		if err := os.Chtimes(filepath.Join(p.Dir, rel), time.Time{}, time.Now().AddDate(0, 0, -days)); err != nil {
			t.Fatal(err)
		}
		return rel
	}
	recent, abandoned := store("a", 29), store("b", 31)
	p.Use(polytest.NewModel(t, polytest.Bash("for i in $(seq 600); do [ -e "+abandoned+" ] && sleep 0.1; done"), polytest.Say("done")))
	p.Succeed("-p", "task", "--mode", "yolo", "--sandbox", "local")
	if !p.Has(recent) || p.Has(abandoned) {
		t.Errorf("the stores are %q", checkpointStores(p))
	}
}
