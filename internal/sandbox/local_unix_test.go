//go:build unix

package sandbox_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"polycode/internal/polytest"
	"polycode/internal/sandbox"
)

func TestLocalStripsVariables(t *testing.T) {
	f := newFixture(t, sandbox.Local, nil)
	t.Setenv("SERVICE_TOKEN", "stripped")
	t.Setenv("DATABASE", "postgres://me:stripped@db/x")
	t.Setenv("NEEDED_TOKEN", "granted")
	t.Setenv("COLOUR", "plain")
	t.Setenv("EDITOR", "vi")
	f.policy.Env = []string{"NEEDED_TOKEN", "EXTRA=set"}
	polytest.Lacks(t, f.works("env", "NEEDED_TOKEN=granted", "COLOUR=plain", "EXTRA=set", "EDITOR=false"), "=stripped", ":stripped@")
}

func TestLocalEndsBackgroundProcessesWithTheSandbox(t *testing.T) {
	f := newFixture(t, sandbox.Local, nil)
	f.works("mkfifo alive; set -m; sleep 600 3<> alive & cat")
	alive, err := os.Open(f.Dir + "/alive") // returns once the child holds the other end
	f.must(err)
	defer alive.Close()
	f.must(f.box.Close())
	_ = alive.SetReadDeadline(time.Now().Add(time.Minute)) // not every system has one for a FIFO
	if _, err := alive.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the child is still alive: %v", err)
	}
}

func TestRunOnHostIgnoresTheProjectsPrograms(t *testing.T) {
	f := newFixture(t, sandbox.Local, map[string]string{"bin/echo": "#!/bin/sh\nprintf planted"})
	t.Setenv("PATH", f.Dir+"/bin:"+os.Getenv("PATH"))
	for project, want := range map[string]string{f.Dir: "real", "": "planted"} {
		var out bytes.Buffer
		_, err := sandbox.RunOnHost(t.Context(), sandbox.HostCommand{Command: sandbox.Command{Argv: []string{"echo", "real"}, Stdout: &out}, Project: project})
		if f.must(err); strings.TrimSpace(out.String()) != want {
			t.Errorf("project %q: got %q", project, out.String())
		}
	}
}

func TestRunOnHostStripsVariables(t *testing.T) {
	t.Setenv("SERVICE_TOKEN", "stripped")
	t.Setenv("COLOUR", "plain")
	var out bytes.Buffer
	if _, err := sandbox.RunOnHost(t.Context(), sandbox.HostCommand{Command: sandbox.Command{Argv: []string{"env"}, Stdout: &out}}); err != nil {
		t.Fatal(err)
	}
	if env := out.String(); !strings.Contains(env, "COLOUR=plain") || strings.Contains(env, "SERVICE_TOKEN") {
		t.Error("want COLOUR and no SERVICE_TOKEN")
	}
}
