package hook

import (
	"testing"

	"polycode/internal/config"
)

func TestAnswers(t *testing.T) {
	for stdout, want := range map[string]Verdict{
		"": Passed, "{}": Passed, "plain {text}": Passed, `{"decision":"approve"}`: Passed, `{"continue":true}`: Passed,
		`{"hookSpecificOutput":{"additionalContext":"say \"decision\":\"block\""}}`: Passed,
		`{"tool_name":"edit"}`: Passed,

		"\ufeff{\r\n \"decision\": \"block\"\r\n}\r\n":                              Blocked,
		"loading profile\n{\"decision\":\"block\"}":                                 Blocked,
		`{"decision":"approve","hookSpecificOutput":{"permissionDecision":"Deny"}}`: Blocked,
		`{"decision":"block","hookSpecificOutput":{"permissionDecision":"ask"}}`:    Blocked,
		`{"hookSpecificOutput":{"permissionDecision":"ask"}}`:                       Asks,
		`{"continue":false}`: Halted,

		`{"decision": "block", "reason": "a "quoted" word"}`:                      Failed,
		`{"permissionDecision":"deny","systemMessage":"no"}`:                      Failed,
		`{"hookSpecificOutput":{"permissionDecision":"allow","updatedInput":{}}}`: Failed,
	} {
		o := Outcome{Verdict: Passed}
		if o.readReply(stdout); o.Verdict != want {
			t.Errorf("%q: got %+v, want %d", stdout, o, want)
		}
	}
}

func TestMatchers(t *testing.T) {
	for _, c := range []struct {
		matcher string
		in      Input
		want    int
	}{
		{"Write|Edit", Input{Tool: "edit"}, 1}, {"Write|Edit", Input{Tool: "todo"}, 0}, {"^WebFetch$", Input{Tool: "web_fetch"}, 1},
		{"mcp__db__.*", Input{Tool: "mcp__db__query"}, 1}, {"*", Input{Tool: "bash"}, 1}, {"ignored", Input{}, 1},
		{"resume", Input{Source: "startup"}, 0}, {"Explore", Input{AgentType: "explore"}, 1},
	} {
		if got := Matching(map[string][]config.Hook{"": {{Matcher: c.matcher}}}, c.in); len(got) != c.want {
			t.Errorf("%s on %+v: %d hooks", c.matcher, c.in, len(got))
		}
	}
}

func TestArgumentsAreAsTheToolReadsThem(t *testing.T) {
	if args, err := ToolInput("bash", []byte(`{"COMMAND":"rm","hoſt":true}`), ""); err != nil || string(args["command"])+string(args["host"]) != `"rm"true` {
		t.Errorf("got %s, %v", args, err)
	}
	if args, err := ToolInput("mcp__a__b", []byte(`{"Old":1,"old":2}`), ""); err != nil || len(args) != 2 {
		t.Errorf("got %s, %v", args, err)
	}
}
