//go:build manual

package main

import (
	"github.com/spf13/cobra"

	"polycode/packaging/manual"
)

// Only the packaging builds this command.
func init() {
	subcommands = append(subcommands, func() *cobra.Command {
		return &cobra.Command{Use: "manual", Hidden: true, Run: func(cmd *cobra.Command, _ []string) {
			_, _ = cmd.OutOrStdout().Write(manual.Page(cmd.Root()))
		}}
	})
}
