package docker

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestOutputSurvivesAReaderThatStartsLate(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	const lateCat = `printf '#!/bin/sh\nsleep 0.3; exec timeout 20 %s "$@"' "$(command -v cat)" >cat; chmod +x cat; PATH=$PWD:$PATH`
	shell := exec.CommandContext(ctx, "sh", "-c", strings.Join([]string{
		`pipes=$PWD/pipe; mkfifo pipe.out pipe.err`, lateCat, channelScript, `run END 'set -- echo quick'; exec 5>&- 6>&-; wait`,
	}, "\n"))
	shell.Dir = t.TempDir()
	if out, err := shell.Output(); err != nil || !strings.HasSuffix(string(out), "quick\nEND0\n") {
		t.Errorf("got %q, %v", out, err)
	}
}
