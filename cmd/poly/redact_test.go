package main

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestRedactKnowsWhatPolyKnows(t *testing.T) {
	const fromDotenv, fromVariable, stored = "q7Zk2Vw9Lm4Xp8Rt", "h3Jd8Nc5Bf1Gs6Yu", "w2Ke9Tz4Mq7Ax5Dv"
	shaped := "ghp_" + fromVariable[:8] + stored[:8] + fromDotenv[:8]
	p := polytest.NewProject(t, map[string]string{"api/.env.local": "ANY=" + fromDotenv, "log": "in a file " + shaped + "\n"})
	p.Env = append(p.Env, "DEPLOY_TOKEN="+fromVariable)
	p.Stdin = stored
	p.Succeed("keys", "set", "openai")
	p.Stdin = fmt.Sprintf("a %s b %s c %s\r\n\x00\xff plain", fromDotenv, fromVariable, stored)
	withoutIDs := func(text string) string { return regexp.MustCompile(`#\w{8}`).ReplaceAllString(text, "") }
	want := "in a file [REDACTED:github]\na [REDACTED:value] b [REDACTED:value] c [REDACTED:value]\r\n\x00\xff plain"
	if got := withoutIDs(p.Succeed("redact", "log", "-").Stdout); got != want {
		t.Errorf("got %q", got)
	}
	if out := p.Run("redact", "missing"); out.Code != exitFailed {
		t.Errorf("got %+v", out)
	}

	p.Dir, p.Stdin = p.Home, base64.StdEncoding.EncodeToString([]byte(stored))+" "+fromDotenv
	polytest.Contains(t, p.Succeed("redact").Stdout, "[REDACTED:value#", fromDotenv)
}

func TestRedactStreamsAndStopsOnASignal(t *testing.T) {
	cmd := polytest.NewProject(t, nil).Command("redact")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(in, "listening on postgres://app:hunter22@db/app")
	line, _ := bufio.NewReader(out).ReadString('\n')
	polytest.Contains(t, line, "postgres://app:[REDACTED:password#")
	_ = cmd.Process.Signal(os.Interrupt)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Error(cmd.ProcessState)
	}
}

// The local sandbox hides nothing, so here redaction stands alone.
func TestSecretsReachNoSinkAndSurviveARewrite(t *testing.T) {
	const value, code = "q7Zk2Vw9Lm4Xp8Rt", `MY_API_KEY = os.environ["K"]`
	token := "ghp_" + strings.Repeat("a1B2", 9)
	p := polytest.NewProject(t, map[string]string{".env.local": "ANY=" + value + "\n", "app.conf": "port 80\nauth " + token + "\n", "app.py": code + "\n"})
	p.Stdin = token
	placeholder := p.Succeed("redact").Stdout
	p.Stdin = ""
	write := func(path string) polytest.Step {
		return polytest.Call("write", `{"path":"`+path+`","content":"port 81\nauth `+placeholder+`\n"}`)
	}
	m := polytest.NewModel(t, polytest.Bash("grep -r . ."), polytest.Call("read", `{"path":"app.conf"}`), write("app.conf"), write("other.conf"), polytest.Say("done"))
	p.Use(m)
	out := p.Succeed("-p", "the token is "+token, "--json", "--mode", "yolo", "--sandbox", "local")

	polytest.Contains(t, m.Results()[0], "ANY=[REDACTED:value#", code)
	polytest.Contains(t, m.Results()[1], placeholder)
	polytest.Contains(t, m.Results()[3], "stands for a secret that this file does not hold")
	if p.Read("app.conf") != "port 81\nauth "+token+"\n" || p.Has("other.conf") {
		t.Errorf("app.conf holds %q", p.Read("app.conf"))
	}
	logs, _ := filepath.Glob(filepath.Join(p.Home, ".local/state/polycode/projects/*/sessions/*/*.jsonl"))
	if len(logs) != 1 {
		t.Fatalf("the logs are %q", logs)
	}
	log, _ := os.ReadFile(logs[0])
	polytest.Lacks(t, fmt.Sprintf("%s%s%s%s%s", m.Requests(), log, out.Stdout, out.Stderr, p.Succeed("undo").Stdout), value, token)
}
