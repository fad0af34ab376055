//go:build unix

package app

import (
	"strings"
	"testing"

	"polycode/internal/gate"
	"polycode/internal/polytest"
)

func TestCompactionOnEachWire(t *testing.T) {
	read := func(name string, tokens int) polytest.Step {
		step := polytest.Call("read", `{"path":"`+name+`"}`)
		step.Reasoning, step.Signature, step.InputTokens = "Hm.", "signed-"+name, tokens
		return step
	}
	for _, wire := range polytest.Wires {
		t.Run(wire, func(t *testing.T) {
			r := newRig(t, map[string]string{"old": strings.Repeat("old text\n", 1000), "new": "new text", "next": ""},
				polytest.Say("A plan."), read("old", 100), read("new", 120_000), polytest.Say("THE SUMMARY"), read("next", 100))
			r.Config(r.model.Config())
			r.options.Model = wire + "-wire:test"
			r.start(gate.Plan)
			r.send("the task")
			r.must(r.c.SetMode(gate.Auto))
			r.send("the latest request")
			r.start(gate.Auto, r.c.ID())
			r.send("more")
			polytest.Contains(t, r.lastRequest(), "the task", "THE SUMMARY", "the latest request", planEndNote, "new text", "signed-next")
			polytest.Lacks(t, r.lastRequest(), "old text", "signed-old", "signed-new")
		})
	}
}

func TestOverlongMessageDoesNotEndTheConversation(t *testing.T) {
	long := strings.Repeat("word ", 200_000)
	for name, before := range map[string][]polytest.Step{
		"first": {overflow()},
		"later": {polytest.Say("Hello."), overflow(), polytest.Say("A summary."), overflow()},
	} {
		r := newRig(t, nil, append(before, overflow(), polytest.Say("A summary."))...)
		if r.start(gate.Auto); name == "later" {
			r.send("hello")
		}
		if err := r.c.Send(t.Context(), Input{Text: long}); err == nil {
			t.Fatalf("%s: the message was cut without a word", name)
		}
		if r.send("something short"); len(r.lastRequest()) > len(long)/3 {
			t.Errorf("%s: the request still has %d bytes", name, len(r.lastRequest()))
		}
		polytest.Contains(t, r.lastRequest(), "something short")
	}
}

func TestFailedSummaryLosesNothing(t *testing.T) {
	full := polytest.Call("read", `{"path":"a"}`)
	full.InputTokens = 120_000
	r := newRig(t, map[string]string{"a": "the text"}, full, polytest.Say(" "), full, polytest.Say("Done."))
	r.start(gate.Auto)
	if r.send("go"); len(r.model.Results()) != 2 || len(r.model.Requests()) != 4 {
		t.Errorf("%d requests, with the results %q", len(r.model.Requests()), r.model.Results())
	}
}

func TestNestedInstructionsReturnAfterACompaction(t *testing.T) {
	read := polytest.Call("read", `{"path":"sub/a"}`)
	full := polytest.Call("read", `{"path":"long"}`)
	full.InputTokens = 120_000
	r := newRig(t, map[string]string{"sub/AGENTS.md": "Use tabs.", "sub/a": "", "long": strings.Repeat("text\n", 1000)},
		read, full, polytest.Say("A summary."), read)
	r.start(gate.Auto)
	r.send("go")
	polytest.Contains(t, r.lastRequest(), "A summary.", "Use tabs.")
}
