package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/sandbox"
	"polycode/internal/tool"
)

// maxReview is the largest diff that is reviewed, in bytes.
const maxReview = 400_000

func init() {
	integrations = append(integrations, func(c *Conversation) {
		c.commandSources = append(c.commandSources, func() []Command {
			return []Command{{Name: "review", Args: "[BASE]", Help: "Review the uncommitted changes, or all since BASE", Run: c.Review}}
		})
	})
}

// Review has a read-only subagent review the changes since base, which is HEAD
// by default, and saves its findings.
func (c *Conversation) Review(ctx context.Context, base string) (Output, error) {
	if !c.turn.TryLock() {
		return Output{}, errBusy
	}
	defer c.turn.Unlock()
	base = cmp.Or(strings.TrimSpace(base), "HEAD")
	change, err := c.changeSince(ctx, base)
	if err != nil {
		return Output{}, err
	}
	if change == "" {
		return Output{Text: "There is nothing to review: no file differs from " + base + ". To review a branch, name its base, such as main."}, nil
	}
	if err := c.needModel(ctx); err != nil {
		return Output{}, err
	}
	var findings string
	review := tool.Tool{Spec: llm.ToolSpec{Name: tool.TaskName}, Prepare: func(json.RawMessage) (tool.Call, error) {
		return tool.Call{Effects: gate.Effects{Class: gate.Safe}, Summary: "review: changes since " + base,
			Run: func(ctx context.Context, live tool.Live) (_ tool.Result, err error) {
				findings, err = c.runSubagent(ctx, live, c.site, reviewKind, "Review this change.\n\n"+change)
				return tool.Result{Text: "The review is done."}, err
			}}, nil
	}}
	call := llm.Call{ID: llm.NewCallID(), Name: tool.TaskName, Input: json.RawMessage(`{"kind":"review"}`)}
	result, err := c.dispatcher(c.site, []tool.Tool{review}).Direct(ctx, call)
	if result.IsError {
		return Output{}, cmp.Or(err, ctx.Err(), errors.New(result.Text))
	}
	findings = c.app.Redactor.String(findings)
	file := ".polycode/reviews/" + time.Now().Format("2006-01-02-150405-") + strings.ToLower(call.ID[:4]) + ".md"
	saved := "Saved as " + file
	if err := c.site.ws.WriteFile(c.site.ws.Abs(file), fmt.Appendf(nil, "# Review of the changes since %s\n\n%s\n", base, findings)); err != nil {
		saved = "It could not be saved: " + err.Error()
	}
	c.tell("The user had the changes since " + base + " reviewed. The findings:\n" + findings)
	return Output{Text: findings + "\n\n" + saved}, nil
}

// changeSince returns the diff and the names of the new files, without the protected ones.
func (c *Conversation) changeSince(ctx context.Context, base string) (string, error) {
	if c.site.ws.Repo() == nil {
		return "", usageError{errors.New("a review needs a git repository")}
	}
	if strings.HasPrefix(base, "-") {
		return "", usageError{errors.New("BASE is a branch, tag or commit")}
	}
	diff := []string{"diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--merge-base", base}
	changed, err := c.git(ctx, append(diff, "--name-only", "-z", "--")...)
	if err != nil {
		return "", err
	}
	untracked, err := c.git(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return "", err
	}
	protected := func(name string) bool {
		_, err := c.site.ws.Resolve(c.site.ws.Abs(name))
		return err != nil
	}
	diff = append(diff, "--", ".")
	for name := range strings.SplitSeq(changed, "\x00") {
		if name != "" && protected(name) {
			diff = append(diff, ":(exclude,literal)"+name)
		}
	}
	change, err := c.git(ctx, diff...)
	for name := range strings.SplitSeq(untracked, "\x00") {
		if name != "" && !protected(name) && !strings.HasPrefix(name, ".polycode/") {
			change += fmt.Sprintf("\nNew file, to be read: %q", c.site.ws.Display(name))
		}
	}
	return change, err
}

// git runs in the sandbox, with .git read-only.
func (c *Conversation) git(ctx context.Context, args ...string) (string, error) {
	box, err := c.box()
	if err != nil {
		return "", err
	}
	out, complaint := tool.Excerpt{Limit: 2 * maxReview}, tool.Excerpt{Limit: 2 << 10}
	exit, err := sandbox.Run(ctx, box, sandbox.Command{
		Argv: append([]string{"git", "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...), Dir: c.site.ws.Root(), Stdout: &out, Stderr: &complaint,
	})
	text := out.String()
	switch {
	case err != nil:
		return "", err
	case exit.Code != 0:
		return "", fmt.Errorf("git %s failed in the sandbox: %s; a review needs git there, and a BASE that names a commit",
			args[0], c.app.Redactor.String(strings.TrimSpace(complaint.String())))
	case len(text) > maxReview:
		return "", fmt.Errorf("the change is over the limit of %d KB; review it in parts, with a nearer BASE", maxReview/1000)
	}
	return text, nil
}
