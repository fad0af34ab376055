// Poly is a terminal coding agent that works inside a sandbox.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"polycode/internal/app"
	"polycode/internal/sandbox"
	"polycode/internal/version"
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
	sandbox.Init()
	if len(os.Args) == 2 && os.Args[1] == "--version" {
		fmt.Println("poly", version.String())
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) || isTerminal(os.Stdin) { // nohup means it
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		signal.Stop(signals) // a second one ends poly at once
		cancel()
	}()
	exit := run(ctx)
	if exit.cause != nil {
		warn(exit.Error())
	}
	os.Exit(exit.code)
}

func run(ctx context.Context) exitError {
	root := newRoot()
	// After -p comes a prompt, even if it is one word that names a subcommand.
	if at := slices.IndexFunc(os.Args, func(arg string) bool { return arg == "-p" || arg == "--print" }); at > 0 {
		if cmd, _, _ := root.Find(os.Args[1:at]); cmd == root {
			root.ResetCommands()
		}
	}
	// Whatever fails before a command begins is a mistake in the command line.
	begun := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		begun = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	exit, hasCode := errors.AsType[exitError](err)
	switch {
	case err == nil || hasCode:
		return exit
	case !begun:
		return exitError{exitUsage, fmt.Errorf("%w\nSee %s --help", err, cmd.CommandPath())}
	case ctx.Err() != nil:
		return exitError{exitInterrupted, errors.New("interrupted")}
	case errors.Is(err, app.ErrUsage):
		return exitError{exitUsage, err}
	}
	return exitError{exitFailed, err}
}
