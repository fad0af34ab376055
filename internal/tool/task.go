package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"polycode/internal/gate"
)

// TaskName is the name of the tool that starts a subagent.
const TaskName = "task"

// TaskArgs is what a subagent is started with.
type TaskArgs struct {
	Prompt   string `json:"prompt"`
	Kind     string `json:"kind"`
	Worktree bool   `json:"worktree"`
	// Models that were trained on other agents send one. It only labels the call.
	Description string `json:"description"`
}

// TaskKind is a kind of subagent as the model sees it.
type TaskKind struct{ Name, Description string }

// Task returns the tool that hands work to a subagent; the first kind is the
// default. It is safe, since each call of the subagent is gated.
func Task(kinds []TaskKind, run func(context.Context, Live, TaskArgs) (Result, error)) Tool {
	var names, about []string
	for _, kind := range kinds {
		names, about = append(names, kind.Name), append(about, kind.Name+": "+kind.Description)
	}
	enum, _ := json.Marshal(names)
	return New(TaskName, "Give a self-contained job to a subagent and get its report. Several run side by side. "+strings.Join(about, "; ")+".",
		`{"type":"object","properties":{"prompt":{"type":"string"},"kind":{"type":"string","enum":`+string(enum)+`},`+
			`"worktree":{"type":"boolean","description":"Edit a copy, for the user to apply"}},"required":["prompt"]}`,
		func(args TaskArgs) (Call, error) {
			if args.Kind = cmp.Or(args.Kind, names[0]); !slices.Contains(names, args.Kind) {
				return Call{}, fmt.Errorf("unknown kind %q; use one of %s", args.Kind, strings.Join(names, ", "))
			}
			if strings.TrimSpace(args.Prompt) == "" {
				return Call{}, errors.New("prompt is empty; say all that the subagent needs to know")
			}
			return Call{
				Effects: gate.Effects{Class: gate.Safe}, Summary: args.Kind + ": " + cmp.Or(args.Description, args.Prompt),
				Run: func(ctx context.Context, live Live) (Result, error) { return run(ctx, live, args) },
			}, nil
		})
}
