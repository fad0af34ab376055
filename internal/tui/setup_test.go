//go:build unix

package tui_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestFirstRunSetsUpAKey(t *testing.T) {
	t.Parallel()
	p, model := polytest.NewProject(t, nil), polytest.NewModel(t, polytest.Say("Hello there."), polytest.Say("Hello again."))
	p.Config(`{"providers": {"custom": [{"id": "acme", "baseURL": "` + model.URL + `"}]}}`)
	term := open(t, p, "hi")
	term.see("Welcome", "anthropic", "ollama")
	term.press("acme\rnot a key\r") // faster than the next step can open
	term.see("Your API key for acme", "Not stored")
	term.press("\x1b[200~" + polytest.ModelKey + "\n\x1b[201~")
	term.see("› " + strings.Repeat("•", len(polytest.ModelKey)))
	term.press("\r")
	term.see("Which model of acme?")
	term.press("test\r")
	term.see("Hello there.", "acme:test")
	polytest.Lacks(t, term.output(), polytest.ModelKey[:12], "not a key")

	open(t, p, "hi").see("Hello again.")
}

func TestSetupOffersALocalServerAndKeepsTheMessage(t *testing.T) {
	t.Parallel()
	p := polytest.NewProject(t, nil)
	term := open(t, p, "my first words")
	term.see("Welcome")
	term.press("\x1b")
	term.see("/login sets one up", "› my first words")
	term.press("\x15/login\r")
	term.see("Choose a provider")
	term.press("ollama\r")
	term.see("Leave it empty for http://localhost:11434/v1")
	term.press("\r")
	term.see("Which model of ollama?")
	term.press("qwen3\r")
	term.see("The model is ollama:qwen3")
	polytest.Contains(t, p.Read("../home/.config/polycode/config.json"), "ollama:qwen3")
}

func TestSetupSavesAServersAddress(t *testing.T) {
	t.Parallel()
	p, model := polytest.NewProject(t, nil), polytest.NewModel(t, polytest.Say("Hello there."), polytest.Say("Hello again."))
	term := open(t, p, "hi")
	term.see("Welcome")
	term.press("openai-compatible\rnowhere\r")
	term.see("Not stored: the address must be an http")
	term.press(model.URL + "\r")
	term.see("Your API key for openai-compatible")
	term.press(polytest.ModelKey + "\r")
	term.see("Which model of openai-compatible?")
	term.press("test\r")
	term.see("Hello there.")

	open(t, p, "hi").see("Hello again.")
}

func TestBrokenSandboxShowsTheFixAndTheOtherBackends(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Say("All done."))
	p.Env = append(p.Env, "DOCKER_HOST=unix://"+p.Home+"/no-docker.sock")
	term := openSandboxed(t, p, "--sandbox", "docker", "go")
	term.see("✗ ", "The docker sandbox cannot start", "Use native", "Use local")
	term.press("local\r")
	term.see("Run commands with no sandbox?")
	term.answer("n")
	if term.see("Use local"); len(model.Requests()) > 0 {
		t.Fatal("the turn began without a sandbox")
	}
	term.press("local\r")
	term.answer("y")
	term.see("All done.", "ask · no sandbox")
}

// statusExamples returns the settings that the manual shows.
func statusExamples(t *testing.T) (examples []string) {
	page, err := os.ReadFile("../../docs/status-line.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```json\n(.*?)```").FindAllSubmatch(page, -1) {
		examples = append(examples, string(match[1]))
	}
	return examples
}

func TestStatusLineExamples(t *testing.T) {
	t.Parallel()
	polytest.Sandbox(t)
	polytest.NeedProgram(t, "python3")
	for i, want := range []string{"ask · project on main · openai-compatible:test · 0% · $0.00", "ask · test, 0% used"} {
		p, _ := project(t)
		p.Commit()
		p.Config(statusExamples(t)[i])
		openSandboxed(t, p).see(want)
	}
}

func TestStatusCommandIsConfined(t *testing.T) {
	t.Parallel()
	polytest.Sandbox(t)
	p, _ := project(t)
	p.Write(".env", "WORD=planted-in-dotenv\n")
	p.Write("../home/private.txt", "planted-in-home")
	// Reversed, so that redaction cannot hide a leak.
	p.Config(`{"statusLine": {"command": "(cat .env ` + p.Home + `/private.txt; echo $POLYCODE_API_KEY; cat notes.txt) 2>/dev/null | tr -d '\\n' | rev"}}`)
	openSandboxed(t, p).until("only the ordinary file", regexp.MustCompile(`(?m)ask · owteno\s*$`).MatchString)
}

func TestSlowStatusCommandBlocksNothing(t *testing.T) {
	t.Parallel()
	p, _ := project(t, polytest.Say("All done."))
	p.Config(`{"statusLine": {"command": "until test -e go; do sleep 0.1; done; echo late"}}`)
	term := open(t, p)
	term.say("hello")
	term.see("All done.", "statusLine: the command was stopped after 5s")
	p.Write("go", "")
	term.press("\x1b[Z")
	term.see("· late")
}
