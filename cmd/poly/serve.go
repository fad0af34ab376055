package main

import (
	"context"
	"log/slog"
	"os"

	"polycode/internal/app"
	"polycode/internal/server"
)

func runServer(ctx context.Context, a *app.App, f serveFlags) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	for _, notice := range a.Notices() {
		log.Warn(notice)
	}
	s, err := server.Open(ctx, a, server.Options{
		Host: f.Host, Port: f.Port, Insecure: f.Insecure, Log: log,
		OwnerToken: os.Getenv("POLYCODE_AUTH_TOKEN"), OtherTokens: os.Getenv("POLYCODE_AUTH_TOKENS"),
		DatabaseURL: os.Getenv("POLYCODE_DATABASE_URL"),
	})
	if err != nil {
		return err
	}
	defer s.Close()
	return s.Serve(ctx)
}
