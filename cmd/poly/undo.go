package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"polycode/internal/event"
	"polycode/internal/plain"
	"polycode/internal/undo"
)

func init() { subcommands = append(subcommands, newUndo, newRedo) }

func newUndo() *cobra.Command {
	var r undo.Request
	cmd := revertCommand("undo", "Take back the file changes of this project's last turn", &r)
	cmd.Flags().BoolVar(&r.Redo, "redo", false, "reverse the last undo, as poly redo does")
	return cmd
}

func newRedo() *cobra.Command {
	return revertCommand("redo", "Reverse the last undo", &undo.Request{Redo: true})
}

func revertCommand(name, help string, r *undo.Request) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: help, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := openApp(cmd)
			if err != nil {
				return err
			}
			defer a.Close()
			text, err := a.Revert(cmd.Context(), *r, func(q event.Question) bool {
				if !isTerminal(os.Stdin) {
					return false
				}
				fmt.Fprintln(os.Stderr, plain.Exact(q.Detail))
				return confirm(cmd.Context(), q.Title)
			})
			return sayIf(err, plain.Text(text))
		},
	}
	cmd.Flags().BoolVarP(&r.HeadMayMove, "yes", "y", false, "go ahead without asking if git's HEAD has moved")
	return cmd
}
