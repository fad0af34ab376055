package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/sandbox"
	"polycode/internal/shell"
)

func init() { subcommands = append(subcommands, newExec) }

func newExec() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "exec -- COMMAND [ARG...]",
		Short: "Run a command in the sandbox",
		Args:  cobra.MinimumNArgs(1),
		RunE:  withApp(runExec),
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func runExec(cmd *cobra.Command, a *app.App, argv []string) error {
	warnAll(a.Notices())
	policy := a.Policy()
	policy.Notify = warn
	box, err := sandbox.Open(a.Config().Sandbox.Kind, policy)
	if err != nil {
		return err
	}
	exit, err := sandbox.Run(cmd.Context(), box, sandbox.Command{
		Argv: argv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Git: shell.FromWords(argv).Runs("git"),
	})
	warnAll(exit.Notes)
	if err = errors.Join(err, box.Close()); err != nil {
		return err
	}
	return exitError{code: exit.Code}
}
