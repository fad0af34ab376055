// Package server serves the agent over HTTP.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"time"

	"polycode/internal/app"
	"polycode/internal/server/inject"
	"polycode/internal/server/state"
)

// The limits on a client.
const (
	maxBody       = 1 << 20
	maxHeaders    = 64 << 10
	maxMessage    = 32_000 // characters
	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	writeTimeout  = 30 * time.Second // for each frame of a stream
	idleTimeout   = 2 * time.Minute
)

// Server is one replica.
type Server struct {
	policy
	app       *app.App
	store     state.Store
	log       *slog.Logger
	project   project
	pool      pool
	running   atomic.Int64 // turns
	readiness readiness
	metrics   metrics
}

// Open checks that the store, the sandbox and the model work, so that a server
// that cannot do its job does not start.
func Open(ctx context.Context, a *app.App, o Options) (*Server, error) {
	rules, err := newPolicy(a.Config(), o)
	if err != nil {
		return nil, refused{err}
	}
	a.Redactor.Learn(append(o.tokens(), o.DatabaseURL)...)
	s := &Server{policy: rules, app: a, log: o.Log}
	root := a.Workspace.Root()
	if o.DatabaseURL != "" {
		s.store, err = state.OpenPostgres(ctx, o.DatabaseURL)
	} else {
		s.store, err = state.OpenFiles(filepath.Join(a.Dirs.ProjectState(root), "hosted"), root)
	}
	if errors.Is(err, state.ErrBadURL) {
		err = refused{err}
	}
	if err != nil {
		return nil, err
	}
	s.project = project{app: a, files: inject.Project{Workspace: a.Workspace, Ledger: s.store}}
	s.pool = pool{idleFor: seconds(s.IdleSeconds), busy: map[string]bool{}, idle: map[string]*live{}}
	if err := s.preflight(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) preflight(ctx context.Context) error {
	if err := s.store.Check(ctx); err != nil {
		return fmt.Errorf("cannot write conversations or the audit: %w", err)
	}
	if err := s.project.reload(ctx); err != nil {
		return err
	}
	if _, err := s.model(ctx); errors.Is(err, app.ErrNoKey) { // the owner may yet inject one
		s.log.Warn("no chat can begin", "cause", err)
	} else if err != nil {
		return refused{err}
	}
	return s.probeSandbox(ctx)
}

// Serve listens until ctx ends, and then lets the running turns finish.
func (s *Server) Serve(ctx context.Context) error {
	listener, err := net.ListenTCP(s.network(), s.address)
	if err != nil {
		return fmt.Errorf("%w; choose another --port or --host", err)
	}
	web := newHTTPServer(s.handler())
	web.ErrorLog = slog.NewLogLogger(s.log.Handler(), slog.LevelError)
	if s.insecure {
		s.log.Warn("INSECURE: no token is asked for and the mode is yolo, so anyone who can reach this port can run commands")
	}
	s.log.Info("listening", "url", "http://"+listener.Addr().String(), "mode", s.mode, "sandbox", s.app.Config().Sandbox.Kind)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	s.log.Info("draining", "turns", s.running.Load())
	// Every request has a time limit of its own, so this ends.
	return errors.Join(err, web.Shutdown(context.WithoutCancel(ctx)))
}

func newHTTPServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeaders, IdleTimeout: idleTimeout,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: readTimeout + writeTimeout,
	}
}

// Close stops every sandbox.
func (s *Server) Close() {
	s.pool.close()
	s.store.Close()
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }
