// Poly is a terminal coding agent that works inside a sandbox.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"polycode/internal/plain"
)

// The exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// exitError ends poly with a code of its own. A nil cause prints nothing.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }
func (e exitError) Unwrap() error { return e.cause }

// usageError marks a mistake in the command line or the configuration.
func usageError(err error) error { return exitError{exitUsage, err} }

// subcommands is filled by each subcommand's own file.
var subcommands []func() *cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := &cobra.Command{Use: "poly", SilenceErrors: true, SilenceUsage: true}
	for _, build := range subcommands {
		root.AddCommand(build())
	}
	if err := root.ExecuteContext(ctx); err != nil {
		exit := exitError{exitFailed, err}
		errors.As(err, &exit)
		if exit.cause != nil {
			fmt.Fprintln(os.Stderr, "poly:", plain.Text(exit.Error()))
		}
		os.Exit(exit.code)
	}
}
