package main

import (
	"bytes"
	"encoding/json"
	"testing"

	"polycode/internal/polytest"
)

func editStep(path, old, text string) polytest.Step {
	input, _ := json.Marshal(map[string]string{"path": path, "old": old, "new": text})
	return polytest.Call("edit", string(input))
}

// playFiles runs steps in auto mode, with the default sandbox.
func playFiles(t *testing.T, p *polytest.Project, steps ...polytest.Step) *polytest.Model {
	t.Helper()
	polytest.Sandbox(t)
	model := polytest.NewModel(t, append(steps, polytest.Say("done"))...)
	p.Use(model)
	p.Succeed("-p", "go", "--mode", "auto")
	return model
}

func TestEditsKeepWhatTheFileWas(t *testing.T) {
	p := polytest.NewProject(t, map[string]string{
		"crlf": "a\r\nb\r\n", "latin": "caf\xe9\nx\n", "dollar": "x\n", "tabs": "f {\n\ta\n}\n", "blanks": "k\u00a0k \n\ta  \nz \n", "twice": "a\nb\n",
	})
	p.Unprivileged()
	model := playFiles(t, p, polytest.Together(
		editStep("tabs", "    a", "    b\n        c"), editStep("crlf", "a\nb", "c\nd"), editStep("latin", "x", "y"),
		editStep("dollar", "x", "$$ $& $1"), editStep("blanks", "  a", "  b"), editStep("twice", "a", "1"), editStep("twice", "b", "2")))
	for rel, want := range map[string]string{
		"crlf": "c\r\nd\r\n", "latin": "caf\xe9\ny\n", "dollar": "$$ $& $1\n", "tabs": "f {\n\tb\n\t\tc\n}\n", "blanks": "k\u00a0k \n\tb  \nz \n", "twice": "1\n2\n",
	} {
		if got := p.Read(rel); got != want {
			t.Errorf("%s holds %q, want %q", rel, got, want)
		}
	}
	polytest.Contains(t, model.Results()[0], "the file's indentation")
}

func TestSecretsSurviveTheFileToolsUnseen(t *testing.T) {
	const token, value = "ghp_" + "Zq8Xw3Lm5Tn7Bv9Cx1Rk4Hj6Gd2Fs0Ap8YuE", "v4Lq9Zt2Xm7Kp1Wd"
	const source = `MY_API_KEY = os.environ["K"]`
	p := polytest.NewProject(t, map[string]string{"app.yml": "token: " + token + "\nport: 1\n", "a.py": source, "sub/.env.local": "COLOUR=" + value, "copy": "COLOUR " + value})
	first := playFiles(t, p, polytest.Call("read", `{"path":"app.yml"}`), polytest.Call("read", `{"path":"a.py"}`),
		polytest.Call("grep", `{"pattern":"COLOUR"}`), polytest.Call("grep", `{"pattern":"v4Lq9"}`), polytest.Bash("grep -r COLOUR ."))
	results := first.Results()
	polytest.Contains(t, results[1], source)
	polytest.Contains(t, results[2], "copy:1:COLOUR [REDACTED:")
	polytest.Contains(t, results[3], "No matches")
	polytest.Lacks(t, results[2]+results[4], "COLOUR=")
	polytest.Lacks(t, string(bytes.Join(first.Requests(), nil)), token, value)

	label := results[0][len("1\ttoken: ") : bytes.IndexByte([]byte(results[0]), ']')+1]
	second := playFiles(t, p, polytest.Call("read", `{"path":"app.yml"}`),
		polytest.Call("write", `{"path":"app.yml","content":"token: `+label+`\nport: 2\n"}`), polytest.Call("write", `{"path":"leak","content":"`+label+`"}`))
	if got := p.Read("app.yml"); got != "token: "+token+"\nport: 2\n" || p.Has("leak") {
		t.Errorf("app.yml holds %q; results: %q", got, second.Results())
	}
	polytest.Lacks(t, string(bytes.Join(second.Requests(), nil)), token)
}
