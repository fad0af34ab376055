package main

import (
	"context"
	"errors"

	"polycode/internal/app"
)

func runInteractive(context.Context, *app.App, opening) error {
	return usageError(errors.New("this build has no terminal interface; use -p"))
}
