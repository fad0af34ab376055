package main

import (
	"context"
	"errors"

	"polycode/internal/app"
)

func runServer(context.Context, *app.App, serveFlags) error {
	return usageError(errors.New("this build has no server"))
}
