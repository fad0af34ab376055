package undo

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func (p *project) stored() []byte {
	data, err := os.ReadFile(p.log.path)
	p.must(err)
	return data
}

func (p *project) write(rel, text string) {
	p.must(os.WriteFile(filepath.Join(p.dir, rel), []byte(text), 0o644))
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return string(data)
}

func TestVersion1Opens(t *testing.T) {
	fixture, err := filepath.Abs("testdata/v1")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t, "mkdir ../state; cp "+fixture+" ../state/checkpoints; echo new >edited; echo new >made; chmod 644 edited made")
	if r := p.undo(); r.Label != "a task" {
		t.Error(r)
	}
	p.prints("ls; cat edited link; stat -c %a d d/gone", "d\nedited\nlink\nold\nold\n750\n755\n")
}

func TestAnotherFormatIsRefused(t *testing.T) {
	for content, want := range map[string]string{`polyundo\2\0\0\0`: "upgrade poly", "something else entirely": "delete it"} {
		p := newProject(t, "mkdir ../state; printf '"+content+"' >../state/checkpoints")
		before := p.stored()
		if err := p.Begin("c", "").Before(t.Context(), command); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(p.stored(), before) {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestAMissingSnapshotDeletesNothing(t *testing.T) {
	for name, damage := range map[string]func(p *project){
		"deleted": func(p *project) { p.must(os.RemoveAll(p.state)) },
		"emptied": func(p *project) { p.must(os.Truncate(p.log.path, 0)) },
		"the old content is damaged": func(p *project) {
			p.must(os.WriteFile(p.log.path, bytes.Replace(p.stored(), []byte("first"), []byte("worst"), 1), 0o600))
		},
		"what it would replace is damaged": func(p *project) {
			p.must(os.WriteFile(p.log.path, bytes.Replace(p.stored(), []byte("second"), []byte("fecund"), 1), 0o600))
		},
	} {
		p := newProject(t, "echo first >z")
		p.turn("echo second >z; echo 1 >new")
		after := p.picture()
		damage(p)
		for _, q := range []*project{p, p.another()} {
			if _, err := q.Revert(t.Context(), Request{}); err == nil {
				t.Errorf("%s: undo went ahead", name)
			}
			p.looksLike(after)
		}
		p.turn("rm new")
		p.names(p.undo(), Restored, "new")
	}
}

// A kill leaves some prefix of the log.
func TestEveryPrefixOfTheLogWorks(t *testing.T) {
	p := newProject(t, "echo 0 >f")
	p.turn("echo 1 >f")
	first := len(p.stored())
	p.turn("echo 2 >f")
	whole := p.stored()
	p.Close()
	for size := range whole {
		p.must(os.WriteFile(p.log.path, whole[:size], 0o600))
		q := &project{t, p.dir, p.state, New(p.ws, p.state)}
		q.call(q.Begin("c", ""), edit("f"), func() { p.write("f", "3") })
		q.Close()
		q.Store = New(p.ws, p.state)
		p.must(q.log.refresh())
		turns, err := q.log.history()
		if p.must(err); len(turns) != 1+min(size/first, 1) {
			t.Fatalf("%d turns after a cut at %d", len(turns), size)
		}
		if old, err := q.log.get(turns[len(turns)-1].changes["f"].Before.Digest); string(old) != "2\n" {
			t.Fatalf("cut at %d: %q, %v", size, old, err)
		}
		q.Close()
		p.write("f", "2\n")
	}
}

// Left in place, the rest of a torn frame could pass for a later one's content.
func TestATornTailIsCutOff(t *testing.T) {
	p := newProject(t, "")
	p.turn("echo 1 >f")
	p.must(os.WriteFile(p.log.path, append(p.stored(), strings.Repeat("torn", 1000)...), 0o600))
	p.another().turn("echo 2 >f")
	if bytes.Contains(p.stored(), []byte("torn")) {
		t.Error("the tail is still there")
	}
	p.undo()
	p.prints("cat f", "1\n")
}

func TestAKilledUndoIsFinishedByTheNext(t *testing.T) {
	p := newProject(t, "mkdir d; echo 0 | tee a b d/f")
	before := p.picture()
	p.turn("rm -r d; echo 1 | tee a b d new")
	p.sh("rm new d; echo 0 >a; echo part >" + tempName)
	p.names(p.undo(), Changed)
	p.looksLike(before)
}

func TestProcessesAppendAtOnce(t *testing.T) {
	p := newProject(t, "")
	before := p.picture()
	const processes, calls = 4, 25
	var group sync.WaitGroup
	for i := range processes {
		turn, name := p.another().Begin("c", ""), fmt.Sprint(i)
		group.Go(func() {
			for range calls {
				err := turn.Before(t.Context(), edit(name))
				if err = errors.Join(err, os.WriteFile(filepath.Join(p.dir, name), []byte(noise(9000)), 0o600), turn.After(t.Context(), edit(name))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	for range processes {
		p.undo()
	}
	p.looksLike(before)
}

func TestContentIsStoredOnce(t *testing.T) {
	const size = 100 << 10
	p := newProject(t, "")
	p.write("a", noise(size))
	p.turn("cp a b", "mv a c")
	p.another().turn("cp b d")
	if n := len(p.stored()); n < size || n > size*3/2 {
		t.Errorf("the store has %d bytes", n)
	}
}

func TestPruningKeepsTheFilesAndTheLastTurns(t *testing.T) {
	const size = 10 << 10
	p := newProject(t, "echo 0 >still")
	idle := p.another()
	idle.turn("true")
	p.limits.history, p.limits.slack = size*5/2, size
	var pictures []map[string]string
	for range 10 {
		pictures = append(pictures, p.picture())
		p.call(p.Begin("c", ""), command, func() { p.write("f", noise(size)) })
	}
	idle.call(idle.Begin("c", ""), command, func() {
		if err := p.warmUp(t.Context()); !errors.Is(err, errInUse) {
			t.Errorf("pruning while a tool ran: %v", err)
		}
	})
	p.must(p.warmUp(t.Context()))
	if n := len(p.stored()); n > 4*size {
		t.Errorf("the store has %d bytes", n)
	}
	idle.turn("rm f still")
	p.names(p.undo(), Restored, "f", "still")
	for _, i := range []int{9, 8} {
		idle.undo()
		p.looksLike(pictures[i])
	}
	if _, err := p.Revert(t.Context(), Request{}); !errors.Is(err, ErrNothing) {
		t.Errorf("a pruned turn: %v", err)
	}
}

func TestPrepareTakesACheckpointUnlessClosed(t *testing.T) {
	closed := newProject(t, "echo content >f")
	closed.Close()
	closed.Prepare()
	p := newProject(t, "echo content >f")
	p.Prepare()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(p.log.path); bytes.Contains(data, []byte("content")) {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("no checkpoint was taken")
		}
	}
	if _, err := os.Stat(closed.log.path); err == nil {
		t.Error("a closed store took a checkpoint")
	}
}
