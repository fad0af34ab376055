package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/plain"
)

func init() { subcommands = append(subcommands, newReview) }

func newReview() *cobra.Command {
	return &cobra.Command{
		Use:   "review [BASE]",
		Short: "Review the uncommitted changes, or all since BASE",
		Args:  cobra.MaximumNArgs(1),
		RunE: withApp(func(cmd *cobra.Command, a *app.App, args []string) error {
			warnAll(a.Notices())
			c, err := a.Start(app.Front{Emit: func(e event.Event) { showProgress(e, true) }})
			if err != nil {
				return err
			}
			out, err := c.Review(cmd.Context(), strings.Join(args, ""))
			if err == nil {
				_, err = fmt.Println(plain.Text(out.Text))
			}
			return errors.Join(err, c.Close())
		}),
	}
}
