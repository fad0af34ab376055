package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/plain"
	"polycode/internal/worktree"
)

func init() { subcommands = append(subcommands, newWorktree) }

// inWorktree runs a conversation in a new worktree, then shows its diff. With
// nobody to ask, the work is kept.
func inWorktree(ctx context.Context, a *app.App, interactive bool, converse func(*app.App) error) error {
	w, err := a.Worktrees().Create(ctx)
	if err != nil {
		return usageError(err)
	}
	inner, err := a.OpenWorktree(w)
	if err == nil {
		err = converse(inner)
		inner.Close()
	}
	changes, diff, errDiff := a.WorktreeDiff(context.WithoutCancel(ctx), w, interactive)
	fmt.Fprint(os.Stderr, plain.Exact(strings.ReplaceAll(diff, "\r\n", "\n")))
	if err = errors.Join(err, errDiff); err == nil && interactive && len(changes) > 0 {
		switch askLine(ctx, "Apply these changes, discard them, or keep the worktree? [a/d/K]") {
		case "a", "apply":
			err = sayIf(a.ApplyWorktree(ctx, w, changes), "Applied.")
		case "d", "discard":
			return sayIf(w.Discard(), "Discarded.")
		}
	}
	return errors.Join(err, finishWorktree(ctx, w))
}

func finishWorktree(ctx context.Context, w *worktree.Worktree) error {
	advice, err := app.FinishWorktree(ctx, w)
	if advice != "" {
		warn(advice)
	}
	return err
}

func newWorktree() *cobra.Command {
	list := withApp(func(_ *cobra.Command, a *app.App, _ []string) error {
		ids, err := a.Worktrees().List()
		for _, id := range ids {
			fmt.Printf("%s  %s\n", id, plain.Text(filepath.Join(a.Worktrees().Dir, id, "tree")))
		}
		return err
	})
	cmd := &cobra.Command{Use: "worktree", Short: "List, show, apply or discard kept worktrees", Args: cobra.NoArgs, RunE: list}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List them", Args: cobra.NoArgs, RunE: list},
		onWorktree("diff ID", "Show one's changes", func(ctx context.Context, a *app.App, w *worktree.Worktree) error {
			_, diff, err := a.WorktreeDiff(ctx, w, isTerminal(os.Stdout))
			fmt.Print(plain.Exact(strings.ReplaceAll(diff, "\r\n", "\n")))
			return err
		}),
		onWorktree("apply ID", "Make one's changes in the project", func(ctx context.Context, a *app.App, w *worktree.Worktree) error {
			changes, err := w.Changes(ctx)
			if err == nil {
				err = sayIf(a.ApplyWorktree(ctx, w, changes), fmt.Sprintf("Applied %d file(s).", len(changes)))
			}
			return errors.Join(err, finishWorktree(ctx, w))
		}),
		onWorktree("discard ID", "Delete one, with its changes", func(_ context.Context, _ *app.App, w *worktree.Worktree) error {
			return sayIf(w.Discard(), "Discarded.")
		}),
	)
	return cmd
}

func onWorktree(use, short string, run func(context.Context, *app.App, *worktree.Worktree) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: withApp(func(cmd *cobra.Command, a *app.App, args []string) error {
		w, err := a.Worktrees().Open(args[0])
		if err != nil {
			return usageError(err)
		}
		defer w.Close()
		return run(cmd.Context(), a, w)
	})}
}
