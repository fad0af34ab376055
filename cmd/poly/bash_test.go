//go:build unix

package main

import (
	"os"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/tool"
)

func TestBackgroundChildrenEndWithTheConversation(t *testing.T) {
	asEachUser(t, func(t *testing.T, become func(*polytest.Project)) {
		p, m := scripted(t, nil, polytest.Bash("sleep 917.1 & echo ok"), polytest.Bash("setsid sleep 917.2 & echo ok"),
			polytest.Bash("until [ $(cat /proc/*/cmdline | tr -d '\\0' | grep -o 'sleep917\\.[12]' | sort -u | wc -l) = 2 ]; do sleep .01; done; echo ok"))
		become(p)
		p.Succeed("-p", "go", "--mode", "auto")
		if got := strings.Join(m.Results(), ""); strings.Count(got, "ok\n") != 3 {
			t.Errorf("results: %q", got)
		}
		polytest.Eventually(t, "the survivors to end", func() bool { return !running("sleep\x00917.") })
	})
}

func TestTimeoutLeavesNoDescendant(t *testing.T) {
	asEachUser(t, func(t *testing.T, become func(*polytest.Project)) {
		p, m := scripted(t, nil, polytest.Call("bash", `{"command":"trap '' TERM; echo partial; setsid sleep 918.1 & sleep 918.2","timeout":1.5}`),
			polytest.Bash("cat /proc/*/cmdline | tr -d '\\0' | grep -c 'sleep918\\.[12]'"))
		become(p)
		p.Succeed("-p", "go", "--mode", "auto")
		polytest.Contains(t, m.Results()[0], "partial\n[timed out after 1.5 s")
		polytest.Contains(t, m.Results()[1], "0\n")
	})
}

func TestHugeOutputKeepsItsEnds(t *testing.T) {
	p, m := scripted(t, nil, polytest.Bash("echo head; head -c 1000000000 /dev/zero | tr '\\0' x; echo tail"))
	cmd := p.Command("-p", "go", "--mode", "auto")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	result := m.Results()[0]
	if len(result) > tool.MaxOutput || !strings.HasPrefix(result, "head\nx") || !strings.HasSuffix(result, "xtail\n") {
		t.Errorf("%d bytes: %.40q", len(result), result)
	}
	polytest.Contains(t, result, "999954010 bytes omitted")
}

func TestCommandsNeverWaitForAPerson(t *testing.T) {
	p, m := scripted(t, fileSet{"a": "1"}, polytest.Bash("cat; echo read"), polytest.Bash("git commit --amend -q && git log && git rebase -i --root"))
	p.Commit()
	p.Env = append(p.Env, "EDITOR=sleep 999", "PAGER=sleep 999")
	p.Succeed("-p", "go", "--mode", "auto")
	polytest.Contains(t, m.Results()[0], "read")
	polytest.Contains(t, m.Results()[1], "Author: Test", "Successfully rebased")
}

func TestJobs(t *testing.T) {
	p, m := scripted(t, nil,
		polytest.Call("bash", `{"command":"echo up; touch /tmp/up; sleep 919.1","background":true}`),
		polytest.Call("bash", `{"command":"until [ -e /tmp/up ]; do sleep .01; done; echo seen; exit 3","background":true}`),
		polytest.Call("job", `{"id":2,"wait":100}`), polytest.Call("job", `{"id":1}`), polytest.Call("job", `{"id":1,"stop":true}`), polytest.Call("job", `{"id":3}`))
	p.Succeed("-p", "go", "--mode", "auto")
	for i, want := range []string{"job 1", "job 2", "seen\n[exit code 3]", "[still running]", "[stopped]", "no such job"} {
		polytest.Contains(t, m.Results()[i], want)
	}
	polytest.Contains(t, m.Results()[3]+m.Results()[4], "up\n")
}

func TestSecretsReachNoSink(t *testing.T) {
	const fromEnv, fromFile = "q8Zr2Lm9Xw4Tb7Kd", "n3Vh6Jc1Py5Fs0Ga"
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	p, m := scripted(t, fileSet{"deep/.env.local": "PASS=" + fromFile, "copy": fromEnv + "\n" + fromFile + "\n" + token + "\n"},
		polytest.Bash("cat copy; env; sed -n 2p copy | tr -d '\\n' | base64"),
		polytest.Together(polytest.Say("Use "+token), polytest.Call("write", `{"path":"fixture","content":"`+token+`"}`)),
		polytest.Bash("echo '[REDACTED:github#0123abcd]' > copy"))
	p.Env = append(p.Env, "SERVICE_TOKEN="+fromEnv)
	out := p.Succeed("-p", "my token is "+token, "--mode", "yolo", "--json")
	log, _ := os.ReadFile(storedFiles(t, p, "log.jsonl")[0])
	polytest.Lacks(t, everythingSent(m)+out.Stdout+out.Stderr+string(log), fromEnv, fromFile, token, "bjNWaDZKYzFQeTVGczBH", polytest.ModelKey)
	polytest.Contains(t, m.Results()[2], "placeholder")
	polytest.Contains(t, p.Read("fixture"), token)
	polytest.Contains(t, p.Read("copy"), token)
}
