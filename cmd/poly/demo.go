package main

import (
	"os"

	"github.com/spf13/cobra"

	"polycode/internal/demo"
)

func init() { subcommands = append(subcommands, newDemo) }

func newDemo() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch the agent fix a test and meet the sandbox; needs no key",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o, err := appOptions(cmd)
			if err != nil {
				return err
			}
			return demo.Run(cmd.Context(), os.Stdout, isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "", o.Sandbox)
		},
	}
}
