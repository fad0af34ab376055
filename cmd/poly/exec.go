package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/sandbox"
	"polycode/internal/shell"
	"polycode/internal/tool"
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
	kind := a.Config().Sandbox.Kind
	box, err := sandbox.Open(kind, policy)
	if err != nil {
		return err
	}
	complaints := tool.Excerpt{Limit: 16 << 10}
	exit, err := sandbox.Run(cmd.Context(), box, sandbox.Command{
		Argv: argv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: io.MultiWriter(os.Stderr, &complaints),
		Git: shell.FromWords(argv).Runs("git"),
	})
	warnAll(exit.Notes)
	if exit.Code != 0 && kind != sandbox.Local {
		warnAll(sandbox.Explain(policy, complaints.String()))
	}
	if err = errors.Join(err, box.Close()); err != nil {
		return err
	}
	return exitError{code: exit.Code}
}
