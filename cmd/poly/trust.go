package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"polycode/internal/plain"
)

func init() { subcommands = append(subcommands, newTrust) }

func newTrust() *cobra.Command {
	var yes, revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Review and approve this project's configuration",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := openApp(cmd)
			if err != nil {
				return err
			}
			defer a.Close()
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
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "approve without asking")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "end every approval for this project")
	cmd.MarkFlagsMutuallyExclusive("yes", "revoke")
	return cmd
}

// sayIf prints text unless there is an error to return.
func sayIf(err error, text string) error {
	if err == nil {
		fmt.Println(text)
	}
	return err
}

// confirm asks on the terminal. Anything but a yes is a no.
func confirm(ctx context.Context, question string) bool {
	fmt.Fprintf(os.Stderr, "\n%s [y/N] ", plain.Exact(question))
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case text := <-answer:
		return text == "y" || text == "yes"
	case <-ctx.Done():
		return false
	}
}
