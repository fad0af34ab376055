//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"polycode/internal/polytest"
)

func TestSubagentReportsAndIsGated(t *testing.T) {
	for _, c := range []struct {
		kind, mode string
		writes     bool
	}{{"general", "auto", true}, {"general", "plan", false}, {"general", "ask", false}, {"explore", "yolo", false}, {"review", "yolo", false}} {
		p, m := scripted(t, fileSet{".env": "KEY=planted"},
			polytest.Call("task", `{"prompt":"the job","kind":"`+c.kind+`"}`),
			polytest.Together(polytest.Call("read", `{"path":".env"}`), polytest.Bash("x=env; cat .$x; touch ran"),
				polytest.Call("write", `{"path":"written","content":""}`), polytest.Call("task", `{"prompt":"deeper"}`)),
			polytest.Say("The report."), polytest.Say("Done."))
		p.Config(`{"tiers": {"cheap": "openai-compatible:small"}}`)
		out := p.Succeed("-p", "go", "--mode", c.mode, "--json")
		if got := m.Results(); !slices.Equal(got, []string{"The report."}) || p.Has("written") != c.writes || p.Has("ran") != c.writes {
			t.Errorf("%+v: %q", c, got)
		}
		child := string(m.Requests()[2])
		polytest.Contains(t, child, `unknown tool \"task\"`)
		polytest.Lacks(t, everythingSent(m), "planted")
		polytest.Contains(t, out.Stdout, `{"type":"subagent"`, `"usage":{"input":400,`)
		if strings.Contains(child, `"model":"small"`) != (c.kind == "explore") {
			t.Errorf("%s has the wrong model", c.kind)
		}
	}
}

func TestEightSubagentsRunSideBySide(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(8)
	meet := polytest.Step{Handler: func(w http.ResponseWriter, _ *http.Request) {
		arrived.Done()
		arrived.Wait()
		fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"met"},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	}}
	tasks := polytest.Together(slices.Repeat([]polytest.Step{polytest.Call("task", `{"prompt":"job"}`)}, 9)...)
	p, m := scripted(t, nil, append([]polytest.Step{tasks}, slices.Repeat([]polytest.Step{meet}, 8)...)...)
	p.Succeed("-p", "go")
	if got := m.Results(); len(got) != 9 || strings.Count(strings.Join(got, " "), "met") != 8 {
		t.Errorf("results: %q", got)
	}
}

func TestWorktreeQuarantinesUntilApplied(t *testing.T) {
	work := polytest.Bash("cat dirty; git status --short; x=env; cat .$x; echo new > a; rm gone; mkdir gone; echo > gone/f; ln -s a link; chmod +x dirty")
	for name, c := range map[string]struct {
		steps []polytest.Step
		flag  string
	}{
		"flag": {[]polytest.Step{work}, "--worktree"},
		"task": {[]polytest.Step{polytest.Call("task", `{"prompt":"job","worktree":true}`), work}, "--json"},
	} {
		t.Run(name, func(t *testing.T) {
			p, m := scripted(t, fileSet{"a": "old\n", "gone": "x", "dirty": "committed", ".gitignore": ".env\n"}, c.steps...)
			p.Commit()
			p.Write("dirty", "uncommitted\n")
			p.Write(".env", "KEY=planted")
			p.Write(".git/hooks/post-checkout", "#!/bin/sh\ntouch "+p.Dir+"/hooked")
			out := p.Succeed("-p", "go", "--mode", "yolo", c.flag)
			polytest.Contains(t, everythingSent(m), `uncommitted\n M dirty\n`)
			polytest.Lacks(t, everythingSent(m), "planted")
			polytest.Contains(t, out.Stdout+out.Stderr, "+new", "poly worktree diff|apply|discard")
			id := strings.Fields(p.Succeed("worktree", "list").Stdout)[0]
			if p.Read("a") != "old\n" || p.Has("hooked") || strings.Count(p.Git("worktree", "list"), "\n") != 2 {
				t.Fatal("the project changed, or git knows no worktree")
			}

			p.Write("a", "the user's\n")
			if wantExit(t, p.Run("worktree", "apply", id), exitFailed, "its own changes to a"); p.Has("link") {
				t.Error("part was applied")
			}
			p.Write("a", "old\n")
			polytest.Contains(t, p.Succeed("worktree", "diff", id).Stdout, "-old\n+new\n")
			p.Succeed("worktree", "apply", id)
			info, _ := os.Stat(filepath.Join(p.Dir, "dirty"))
			if p.Read("link") != "new\n" || !p.Has("gone/f") || info.Mode().Perm() != 0o755 {
				t.Error("not all was applied")
			}
			if p.Succeed("worktree").Stdout != "" || strings.Count(p.Git("worktree", "list"), "\n") != 1 {
				t.Error("the worktree is still there")
			}
			if p.Succeed("undo"); p.Read("a") != "old\n" || p.Has("link") {
				t.Error("undo did not take it back")
			}
		})
	}
}

func TestWorktreeIsKeptOnlyForWork(t *testing.T) {
	p, _ := scripted(t, fileSet{".gitignore": "*.log\n"})
	wantExit(t, p.Run("-p", "go", "--worktree"), exitUsage, "needs a git repository")
	p.Commit()
	for line, kept := range map[string]bool{"ls": false, "echo notes > my.log": true, "git commit -q --allow-empty -m x": true} {
		rescript(t, p, polytest.Bash(line))
		p.Succeed("-p", "go", "--worktree", "--mode", "auto")
		list := strings.Fields(p.Succeed("worktree").Stdout)
		if len(list) > 0 != kept {
			t.Fatalf("%s: %q", line, list)
		}
		if kept {
			p.Succeed("worktree", "discard", list[0])
		}
	}
	m := rescript(t, p, polytest.Call("task", `{"prompt":"job","worktree":true}`))
	p.Succeed("-p", "go", "--mode", "plan")
	polytest.Contains(t, m.Results()[0], "plan mode")
	wantExit(t, p.Run("worktree", "discard", ".."), exitUsage, "no worktree")
}

func TestReview(t *testing.T) {
	p, m := scripted(t, fileSet{"a": "one\n", "secrets/key": "planted 1\n", ".env.prod": "planted 2\n"},
		polytest.Call("write", `{"path":"written","content":""}`), polytest.Say("a:1 is wrong."))
	p.Config(`{"mode": "yolo", "permissions": {"deny": ["Read(secrets/**)"]}}`)
	p.Commit()
	polytest.Contains(t, p.Succeed("review").Stdout, "nothing to review")
	p.Git("switch", "-qc", "work")
	p.Write("a", "two\n")
	p.Write("secrets/key", "planted 3\n")
	p.Write(".env.prod", "planted 4\n")
	p.Commit()
	p.Write("fresh", "")
	polytest.Contains(t, p.Succeed("review", "main").Stdout, "a:1 is wrong.", ".polycode/reviews/")
	polytest.Contains(t, everythingSent(m), `-one\n+two`, "fresh")
	polytest.Lacks(t, everythingSent(m), "planted")
	saved, _ := filepath.Glob(filepath.Join(p.Dir, ".polycode/reviews/*.md"))
	if len(saved) != 1 || p.Has("written") {
		t.Fatalf("saved: %q", saved)
	}
	polytest.Contains(t, p.Read(".polycode/reviews/"+filepath.Base(saved[0])), "a:1 is wrong.")
	wantExit(t, p.Run("-p", "go on", "--continue"), exitUsage, "no such conversation") // a review is none
	wantExit(t, p.Run("review", "no-such-branch"), exitFailed, "no-such-branch")
}
