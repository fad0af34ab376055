package tool

import (
	"context"
	"fmt"
	"slices"

	"polycode/internal/event"
	"polycode/internal/gate"
)

// TodoName is the name of the tool whose last call holds the plan.
const TodoName = "todo"

// Todo returns the tool that shows the plan of a long task.
func Todo() Tool {
	const maxItems = 100
	return New(TodoName, "Set the plan of a long task. Send the whole list each time.",
		`{"type":"object","properties":{"items":{"type":"array","items":{"type":"object","properties":{"text":{"type":"string"},`+
			`"status":{"type":"string","enum":["pending","active","done"]}},"required":["text","status"]}}},"required":["items"]}`,
		func(plan event.Todo) (Call, error) {
			if len(plan.Items) > maxItems {
				return Call{}, fmt.Errorf("a plan has at most %d items; join some", maxItems)
			}
			done := 0
			for i, item := range plan.Items {
				if item.Text == "" || !slices.Contains([]string{"pending", "active", "done"}, item.Status) {
					return Call{}, fmt.Errorf("item %d needs a text, and a status of pending, active or done", i+1)
				}
				if item.Status == "done" {
					done++
				}
			}
			progress := fmt.Sprintf("%d of %d done", done, len(plan.Items))
			return Call{Effects: gate.Effects{Class: gate.Safe}, Summary: progress, Run: func(_ context.Context, live Live) (Result, error) {
				live.Emit(plan)
				return Result{Text: "The plan is set: " + progress + "."}, nil
			}}, nil
		})
}
