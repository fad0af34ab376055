package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/plain"
)

func init() { subcommands = append(subcommands, newTrust) }

func newTrust() *cobra.Command {
	var yes, revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Review and approve this project's configuration",
		Args:  cobra.NoArgs,
		RunE: withApp(func(cmd *cobra.Command, a *app.App, _ []string) error {
			if revoke {
				return sayIf(a.Project().Revoke(), "This project is no longer trusted.")
			}
			q, _ := a.TrustQuestion()
			fmt.Println(plain.Exact(q.Detail))
			if !yes {
				if !isTerminal(os.Stdin) {
					return usageError(errors.New("nothing was approved; run poly trust in a terminal, or add --yes"))
				}
				if !confirm(cmd.Context(), q.Title) {
					return errors.New("nothing was approved")
				}
			}
			return sayIf(a.Trust(), "Trusted, until one of these files changes.")
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve without asking")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "end every approval for this project")
	cmd.MarkFlagsMutuallyExclusive("yes", "revoke")
	return cmd
}
