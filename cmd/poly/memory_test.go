//go:build unix

package main

import (
	"strings"
	"testing"

	"polycode/internal/polytest"
)

const memoryPath = ".polycode/memory.md"

func TestMemoryIsWrittenAndLoaded(t *testing.T) {
	p, model := plantedProject(t, nil, polytest.Call("write", `{"path":".polycode/memory.md","content":"- Tabs, not spaces.\n"}`))
	p.Succeed("-p", "remember it", "--mode", "acceptEdits")
	polytest.Contains(t, string(model.Requests()[0]), memoryPath)
	p.Succeed("-p", "go")
	polytest.Contains(t, string(model.Requests()[2]), "Tabs, not spaces")
}

func TestMemoryExampleFromTheManual(t *testing.T) {
	notes := fencedIn(t, "memory.md", "markdown")[0] + plantedSecret
	p, model := plantedProject(t, map[string]string{memoryPath: notes}, writeStep(memoryPath))
	p.Succeed("-p", "go", "--mode", "plan")
	polytest.Contains(t, string(model.Requests()[0]), "make check", "staging database")
	polytest.Lacks(t, everythingSent(model), plantedSecret)
	if polytest.Contains(t, model.Results()[0], "plan mode"); p.Read(memoryPath) != notes {
		t.Error("it changed in plan mode")
	}
}

func TestMemoryIsBounded(t *testing.T) {
	// The limit falls inside the secret.
	p, model := plantedProject(t, map[string]string{memoryPath: "first " + strings.Repeat("word ", 6550) + plantedSecret + strings.Repeat(" more", 1<<20)})
	polytest.Contains(t, p.Succeed("-p", "go").Stderr, "only the first 32 KiB")
	sent := everythingSent(model)
	if !strings.Contains(sent, "first word") || strings.Contains(sent, plantedSecret[:8]) || len(sent) > 45_000 {
		t.Errorf("%d bytes were sent", len(sent))
	}
}

func TestMemoryFollowsNoLinkToASecret(t *testing.T) {
	for _, target := range []string{".env", "../outside.md"} {
		t.Run(target, func(t *testing.T) {
			p, model := plantedProject(t, map[string]string{"../outside.md": "DB_PASS"})
			linkInProject(t, p, target, memoryPath)
			polytest.Contains(t, p.Succeed("-p", "go").Stderr, "skipped the memory")
			polytest.Lacks(t, everythingSent(model), "DB_PASS")
		})
	}
}
