package main

import (
	"context"
	"errors"
	"os"

	"polycode/internal/app"
	"polycode/internal/tui"
	"polycode/internal/version"
)

func runInteractive(ctx context.Context, a *app.App, open opening) error {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		return usageError(errors.New(`the interface needs a terminal; without one, use poly -p "the task"`))
	}
	if err := tui.Run(ctx, a, tui.Options{Version: version.String(), Prompt: open.Prompt, Log: open.Log}); err != nil {
		return err
	}
	return ctx.Err()
}
