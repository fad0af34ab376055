package main

import (
	"os"
	"path/filepath"
	"testing"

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
	p := polytest.NewProject(t, map[string]string{"a.txt": "one\n"})
	p.Use(polytest.NewModel(t, polytest.Bash("rm a.txt"), polytest.Bash("touch started; until [ -e killed ]; do sleep 0.05; done")))
	cmd := p.Command("-p", "task", "--mode", "yolo", "--sandbox", "local")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	polytest.Eventually(t, "the second command", func() bool { return p.Has("started") })
	_ = cmd.Process.Kill()
	p.Write("killed", "")
	_ = cmd.Wait()
	p.Succeed("undo")
	if p.Read("a.txt") != "one\n" || !p.Has("killed") {
		t.Error("the finished call was not undone, or a later file was")
	}
}

func TestUndoWithoutItsSnapshotDeletesNothing(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{"a.txt": "one\n"})
	runTurnToUndo(t, p, "task", polytest.Bash("echo two | tee a.txt b.txt"))
	stores, _ := filepath.Glob(filepath.Join(p.Home, ".local/state/polycode/projects/*/undo/checkpoints"))
	if len(stores) != 1 || os.Remove(stores[0]) != nil {
		t.Fatalf("the stores are %q", stores)
	}
	if out := p.Run("undo"); out.Code != exitFailed || p.Read("a.txt")+p.Read("b.txt") != "two\ntwo\n" {
		t.Errorf("got %+v", out)
	}
}
