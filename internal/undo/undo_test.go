package undo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/workspace"
)

func TestGitIsNeverTouched(t *testing.T) {
	polytest.NeedProgram(t, "git")
	p := newProject(t, `git init -q; echo 1 >tracked; echo 1 >gone; git add .; git commit -qm one
		echo 2 >tracked; git stash -q; echo 3 >tracked; git add tracked; echo 4 >tracked; echo mine >untracked`)
	before := p.picture()
	p.turn("echo 5 >tracked; rm gone untracked; mkdir -p new/empty; echo x >new/file")
	after := p.picture()
	r := p.another().undo()
	p.looksLike(before)
	p.names(r, Restored, "gone", "tracked", "untracked")
	p.names(r, Removed, "new/", "new/empty/", "new/file")
	p.redo()
	p.looksLike(after)
}

func TestTheUsersChangesAreLeftAlone(t *testing.T) {
	p := newProject(t, "for f in tool after between other earlier; do echo 0 >$f; done")
	p.turn("true")
	p.sh("echo user >earlier")
	turn := p.turn("echo 1 | tee tool after between earlier adopted; mkdir d; echo 1 >d/new")
	p.sh("echo user | tee between other made d/mine")
	p.call(turn, command, func() { p.sh("echo 2 >>between") })
	p.sh("echo user | tee after adopted")
	r := p.undo()
	p.prints("cat tool after between other made earlier; ls d", "0\nuser\nuser\n2\nuser\nuser\nuser\nmine\n")
	p.names(r, Changed, "adopted", "after", "between")
	p.prints("cat adopted", "user\n")
	p.names(r, NotEmpty, "d/")
}

func TestAFileToolIsBlamedForItsOwnPathsAlone(t *testing.T) {
	p := newProject(t, "echo local >.gitignore; echo 0 | tee local other")
	turn := p.Begin("c", "")
	p.call(turn, edit("local"), func() { p.sh("echo 1 | tee local other") })
	p.call(turn, edit("a/b/new"), func() { p.sh("mkdir -p a/b; echo 1 >a/b/new") })
	if p.top != nil {
		t.Error("a file tool waited for a checkpoint of the whole project")
	}
	p.undo()
	p.prints("ls; cat local other", "local\nother\n0\n1\n")
}

func TestCallsMayOverlap(t *testing.T) {
	p := newProject(t, "echo 0 >f")
	before := p.picture()
	turn := p.Begin("c", "")
	p.call(turn, command, func() {
		p.sh("echo 1 >f; echo 1 >g")
		p.call(turn, edit("f"), func() { p.sh("echo 2 >f") })
		p.sh("echo 3 >f")
		p.call(turn, command, func() { p.sh("echo 4 >g") })
		p.sh("echo 5 >h")
	})
	p.undo()
	p.looksLike(before)
}

func TestAnInterruptedCallIsRecorded(t *testing.T) {
	p := newProject(t, "echo 0 >f")
	ctx, interrupt := context.WithCancel(t.Context())
	turn := p.Begin("c", "")
	p.must(turn.Before(ctx, command))
	p.sh("rm f")
	interrupt()
	p.must(turn.After(ctx, command))
	p.names(p.undo(), Restored, "f")
}

func TestATurnMayEditGitignore(t *testing.T) {
	p := newProject(t, `printf 'build/\n*.db\n' >.gitignore; mkdir build src; echo 0 | tee build/old data.db src/a src/b notes`)
	p.turn(`printf 'src/\nnotes\n' >.gitignore; echo 1 | tee build/new src/a notes; rm src/b`, "echo 1 >build/later")
	r := p.undo()
	p.prints("ls build; cat data.db src/a src/b notes .gitignore", "old\n0\n0\n0\n0\nbuild/\n*.db\n")
	p.names(r, Removed, "build/later", "build/new")
}

func TestWhatIsNotCoveredIsNamed(t *testing.T) {
	p := newProject(t, "echo cache >.gitignore; mkdir cache; echo 12345678 >limit; echo 123456789 >big; echo 0 >grows; mkfifo pipe")
	p.limits.file = 9
	p.turn("rm limit; echo more >>big; echo 123456789 >grows; echo 123456789 >new; touch cache/x")
	p.turn("rm -r cache")
	if r := p.undo(); !strings.HasPrefix(r.String(), "Undid none") {
		t.Errorf("a turn that changed only ignored files: %s", r)
	}
	r := p.undo()
	p.names(r, Restored, "limit")
	p.names(r, Unsaved, "big", "grows", "new")
	p.names(r, Ignored, "cache")
	p.prints("cat big grows new", "123456789\nmore\n123456789\n123456789\n")
}

func TestAFullStoreSavesNoMore(t *testing.T) {
	p := newProject(t, "echo 0 >f")
	p.limits.first = 0
	p.turn("rm f")
	p.names(p.undo(), Unsaved, "f")
}

func TestProtectedFilesAreNotHeld(t *testing.T) {
	p := newProject(t, "mkdir -p d/.ssh; echo secret1 >.env; echo secret2 >d/.ssh/id; echo secret3 >denied; ln .env alias; echo ordinary >f")
	p.must(p.ws.Configure(workspace.Options{DenyRead: []string{"denied"}}))
	p.turn("echo secret4 >>.env; echo secret5 >d/.env.local; echo 1 | tee f later")
	stored, err := os.ReadFile(p.log.path)
	if p.must(err); strings.Contains(string(stored), "secret") || !strings.Contains(string(stored), "ordinary") {
		t.Errorf("the store holds %q", stored)
	}
	p.must(p.ws.Configure(workspace.Options{DenyRead: []string{"later"}}))
	r := p.undo()
	p.names(r, Restored, "f")
	p.names(r, Protected, "later")
	p.prints("cat .env d/.env.local; stat -c %a ../state ../state/checkpoints", "secret1\nsecret4\nsecret5\n700\n600\n")
}

func TestNoLinkIsFollowed(t *testing.T) {
	for _, target := range []string{"../outside", ".git/hooks"} {
		p := newProject(t, "mkdir -p d .git/hooks ../outside; echo 0 | tee d/deleted d/edited linked hard")
		p.turn("rm d/deleted; echo 1 | tee d/edited d/new linked hard")
		p.sh(fmt.Sprintf("mv d/* linked %[1]s; rmdir d; ln -s %[1]s d; ln -s %[1]s/linked linked; ln hard %[1]s/hard", target))
		r := p.undo()
		p.prints("cd "+target+"; ls -A; cat *", "edited\nhard\nlinked\nnew\n1\n1\n1\n1\n")
		p.names(r, Changed, "d/deleted", "d/edited", "linked")
		p.names(r, Restored, "hard")
	}
}

func TestAMovedHeadIsAskedAbout(t *testing.T) {
	polytest.NeedProgram(t, "git")
	for move, moved := range map[string]bool{
		"git commit -q --allow-empty -m two": true, "git switch -qc other": true, "git switch -q --detach": true,
		"git pack-refs --all": false, "git tag v1; git branch other": false,
	} {
		p := newProject(t, "git init -q; git commit -q --allow-empty -m one")
		p.turn("echo 1 >f")
		p.sh(move)
		if _, err := p.Revert(t.Context(), Request{}); errors.Is(err, ErrHeadMoved) != moved {
			t.Errorf("after %s: %v", move, err)
		}
		if moved {
			p.prints("ls", "f\n")
			p.revert(Request{HeadMayMove: true})
		}
		p.prints("ls", "")
		p.redo()
	}
}

func TestAConversationUndoesItsOwnTurns(t *testing.T) {
	p := newProject(t, "")
	q := p.another()
	p.call(p.Begin("one", ""), command, func() { p.sh("echo 1 >a") })
	q.call(q.Begin("two", ""), command, func() { p.sh("echo 1 >b") })
	p.call(p.Begin("one", ""), command, func() { p.sh("echo 1 >c") })
	p.names(q.revert(Request{Conversation: "two"}), Removed, "b")
	if _, err := p.Revert(t.Context(), Request{Conversation: "two"}); !errors.Is(err, ErrNothing) {
		t.Errorf("got %v", err)
	}
	p.names(q.undo(), Removed, "c")
	p.names(p.revert(Request{Conversation: "two", Redo: true}), Restored, "b")
}

func TestUndoWaitsForARunningTool(t *testing.T) {
	p := newProject(t, "")
	turn := p.turn("echo 1 >f")
	p.call(turn, command, func() {
		if _, err := p.another().Revert(t.Context(), Request{}); !errors.Is(err, errInUse) {
			t.Errorf("got %v", err)
		}
	})
	p.names(p.undo(), Removed, "f")
}

func TestAnUnwritableStoreRefusesTheCall(t *testing.T) {
	p := newProject(t, "touch ../state")
	if err := p.Begin("c", "").Before(t.Context(), command); err == nil || !strings.Contains(err.Error(), "make "+p.state+" writable") {
		t.Errorf("got %v", err)
	}
	p.sh("rm ../state")
	p.turn("true")
}

func TestDiffIsAPatchThatGitApplies(t *testing.T) {
	polytest.NeedProgram(t, "git")
	p := newProject(t, `seq 9 | tee edited gone script swapped 'two words' same; printf x >'é"'; cp -a . ../base`)
	p.turn(`sed -i 5d edited 'two words'; rm gone swapped; chmod +x script; ln -s edited swapped; echo 1 >same`)
	p.turn(`mkdir d; printf new >d/new; touch empty; echo y >>'é"'; seq 9 >same`)
	p.turn("echo 1 >undone")
	p.undo()
	p.call(p.Begin("other", ""), command, func() { p.sh("echo 1 >theirs") })
	diff, err := p.Diff(t.Context(), "c")
	p.must(err)
	p.must(os.WriteFile(filepath.Join(p.dir, "..", "patch"), []byte(diff), 0o600))
	p.prints("rm theirs; cd ../base; git apply ../patch; git diff --no-index . ../project", "")
	if strings.Contains(diff, "same") {
		t.Errorf("a file that was changed back is in\n%s", diff)
	}
	if got := Unified("f", nil, &Version{Data: []byte{0}}); !strings.HasSuffix(got, "Binary files /dev/null and b/f differ\n") {
		t.Errorf("a binary file: %q", got)
	}
}

func TestALongCommandIsRecordedAsItRuns(t *testing.T) {
	p := newProject(t, "echo one >a; echo two >b")
	before, other := p.picture(), p.another()
	p.call(p.Begin("c", "a task"), command, func() {
		p.sh("mv a passing; echo half >b")
		polytest.Eventually(t, "a record of it", func() bool {
			diff, _ := other.Diff(t.Context(), "c")
			return strings.Contains(diff, "+half")
		})
		p.sh("mv passing a; echo whole >b")
	})
	report := p.undo()
	p.names(report, Restored, "b")
	p.names(report, Changed)
	p.looksLike(before)
}
