package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"polycode/internal/acp"
)

func init() { subcommands = append(subcommands, newACP) }

func newACP() *cobra.Command {
	return &cobra.Command{
		Use:   "acp",
		Short: "Serve an editor over the Agent Client Protocol, on stdio",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := appOptions(cmd)
			if err != nil {
				return err
			}
			// A write to an editor that has gone must not end poly before its sandboxes.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGPIPE)
			defer stop()
			acp.Serve(ctx, options, os.Stdin, os.Stdout)
			return nil
		},
	}
}
