package docker

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"polycode/internal/polytest"
)

func testSpec(image string) Spec {
	return Spec{Image: image, User: fmt.Sprint(os.Getuid(), ":", os.Getgid()), Memory: "256m"}
}

func launch(t testing.TB, s Spec, main *Container) *Container {
	t.Helper()
	c, err := Engine{Client: Client{Program: "docker"}}.Run(t.Context(), s, main)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func start(t testing.TB, c *Container, command Command) *Process {
	t.Helper()
	if command.Dir == "" {
		command.Dir = "/tmp"
	}
	p, err := c.Start(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func shell(line string) []string { return []string{"sh", "-c", line} }

func run(t testing.TB, c *Container, line string) string {
	t.Helper()
	var out bytes.Buffer
	start(t, c, Command{Argv: shell(line), Stdout: &out, Stderr: &out}).Wait()
	return out.String()
}

func TestChannel(t *testing.T) {
	t.Parallel()
	engine := polytest.Docker(t)
	for _, sh := range []string{"busybox", "bash", "dash"} {
		t.Run(sh, func(t *testing.T) {
			t.Parallel()
			s := testSpec(engine.Image)
			if sh != "busybox" { // /usr/bin comes first in the image's PATH
				s.Mounts = []Mount{{Kind: ReadOnly, Source: polytest.NeedProgram(t, sh), Target: "/usr/bin/sh"}}
			}
			testChannel(t, launch(t, s, nil))
		})
	}
}

func testChannel(t *testing.T, c *Container) {
	t.Run("words stay words", func(t *testing.T) {
		word := "a'b\"c $HOME `id` \\ \n é\xff *"
		var out bytes.Buffer
		start(t, c, Command{Argv: append(shell(`printf '%s|%s' "$0" "$V"`), word), Env: []string{"V=" + word, "no;name=1"}, Stdout: &out}).Wait()
		if out.String() != word+"|"+word {
			t.Errorf("got %q", &out)
		}
	})
	t.Run("input is data and output is exact", func(t *testing.T) {
		data := make([]byte, 1<<20)
		_, _ = rand.Read(data)
		var out, errs bytes.Buffer
		code, lost := start(t, c, Command{Argv: shell("tee /dev/stderr; exit 3"), Stdin: bytes.NewReader(data), Stdout: &out, Stderr: &errs}).Wait()
		if code != 3 || lost || !bytes.Equal(out.Bytes(), data) || !bytes.Equal(errs.Bytes(), data) {
			t.Errorf("code %d, lost %v, %d and %d bytes", code, lost, out.Len(), errs.Len())
		}
		unread := strings.Repeat("touch /tmp/ran\n", 10000)
		start(t, c, Command{Argv: []string{"true"}, Stdin: strings.NewReader(unread)}).Wait()
		polytest.Lacks(t, run(t, c, "ls /tmp"), "ran")
	})
	t.Run("one command's background output never reaches the next", func(t *testing.T) {
		run(t, c, `(while [ ! -e /tmp/enough ]; do echo noise; echo noise >&2; done; touch /tmp/survived) &`)
		for range 5 {
			if out := run(t, c, "echo clean"); out != "clean\n" {
				t.Fatalf("got %.100q", out)
			}
		}
		run(t, c, "touch /tmp/enough")
		polytest.Eventually(t, "the writer to finish", func() bool { return strings.Contains(run(t, c, "ls /tmp"), "survived") })
	})
	t.Run("commands overlap", func(t *testing.T) {
		var all sync.WaitGroup
		for i := range 3 {
			all.Go(func() {
				line := fmt.Sprintf("touch /tmp/at%d; until [ -e /tmp/at0 -a -e /tmp/at1 -a -e /tmp/at2 ]; do sleep 0.05; done; echo %[1]d", i)
				if out := run(t, c, line); out != fmt.Sprintln(i) {
					t.Errorf("command %d printed %q", i, out)
				}
			})
		}
		all.Wait()
	})
	t.Run("what cannot start is an error", func(t *testing.T) {
		if _, err := c.Start(t.Context(), Command{Argv: []string{"absent"}, Dir: "/"}); !errors.Is(err, exec.ErrNotFound) {
			t.Errorf("a missing program: %v", err)
		}
		_, err := c.Start(t.Context(), Command{Argv: []string{"true"}, Dir: "/absent"})
		polytest.Contains(t, fmt.Sprint(err), "no folder /absent")
		_, err = c.Start(t.Context(), Command{Argv: []string{"echo", "a\x00b"}, Dir: "/"})
		polytest.Contains(t, fmt.Sprint(err), "NUL")
	})
	t.Run("no signal is ignored", func(t *testing.T) {
		if code, _ := start(t, c, Command{Argv: shell("kill -INT $$; sleep 1")}).Wait(); code != 130 {
			t.Errorf("code %d", code)
		}
	})
	t.Run("a failed writer ends the command", func(t *testing.T) {
		r, w := io.Pipe()
		r.Close()
		if code, lost := start(t, c, Command{Argv: []string{"yes"}, Stdout: w}).Wait(); code != killed || lost {
			t.Errorf("code %d, lost %v", code, lost)
		}
	})
	t.Run("a command that kills every process spoils only itself", func(t *testing.T) {
		if _, lost := start(t, c, Command{Argv: shell("kill -9 -1")}).Wait(); !lost {
			t.Error("the channel outlived kill -9 -1")
		}
		polytest.Contains(t, run(t, c, "echo again"), "again")
	})
}

func TestOddPathsAndTexts(t *testing.T) {
	t.Parallel()
	s := testSpec(polytest.Docker(t).Busybox)
	p := polytest.NewProject(t, nil)
	p.Dir = filepath.Join(p.Dir, `a,b "c": d'e=$f`)
	dir := p.Dir
	for _, name := range []string{"text,readonly=false", "file", "folder/secret", "folder/open"} {
		p.Write(name, "real")
	}
	content := "-%s \\0 '\x00\xff\n"
	s.Mounts = []Mount{
		{Kind: Writable, Source: dir, Target: dir},
		{Kind: Text, Content: []byte(content), Mode: 0o644, Target: dir + "/text,readonly=false"},
		{Kind: EmptyFile, Target: dir + "/file"},
		{Kind: EmptyFolder, Target: dir + "/folder"},
		{Kind: Writable, Source: dir + "/folder/open", Target: dir + "/folder/open", Inner: true},
	}
	out := run(t, launch(t, s, nil), "cd "+quote(dir)+"; cat text* file folder/*; echo x >text,readonly=false")
	if !strings.HasPrefix(out, content+"real") || strings.Count(out, "real") != 1 {
		t.Errorf("got %q", out)
	}
}

func TestAMaskThatDidNotTakeStopsTheStart(t *testing.T) {
	t.Parallel()
	c := launch(t, testSpec(polytest.Docker(t).Busybox), nil)
	for _, m := range []Mount{{Kind: EmptyFile, Target: "/bin/busybox"}, {Kind: EmptyFolder, Target: "/bin"}} {
		polytest.Contains(t, fmt.Sprint(c.prepare(t.Context(), Spec{Mounts: []Mount{m}})), "did not hide "+m.Target)
	}
}

func TestALinkInPlaceOfAnInnerSourceStopsTheStart(t *testing.T) {
	t.Parallel()
	s := testSpec(polytest.Docker(t).Busybox)
	p := polytest.NewProject(t, map[string]string{"inner/a": ""})
	if err := os.Symlink(p.Home, p.Dir+"/link"); err != nil {
		t.Fatal(err)
	}
	s.Mounts = []Mount{{Kind: Writable, Source: p.Dir, Target: p.Dir}, {Kind: Writable, Source: p.Dir + "/link", Target: p.Dir + "/inner", Inner: true}}
	_, err := Engine{Client: Client{Program: "docker"}}.Run(t.Context(), s, nil)
	polytest.Contains(t, fmt.Sprint(err), "moved while")
}

// BenchmarkCommand compares a command on an open channel with a fresh docker exec.
func BenchmarkCommand(b *testing.B) {
	engine := polytest.Docker(b)
	c := launch(b, testSpec(engine.Busybox), nil)
	b.Run("channel", func(b *testing.B) {
		for b.Loop() {
			run(b, c, "true")
		}
	})
	b.Run("exec", func(b *testing.B) {
		for b.Loop() {
			engine.Run(b, "exec", c.name, "sh", "-c", "true")
		}
	})
}
