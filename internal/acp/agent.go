// Package acp lets an editor drive the agent through the Agent Client Protocol.
package acp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/version"
)

const maxSessions = 64

// Serve answers one editor until it hangs up or ctx ends. Each session's folder replaces options.Dir.
func Serve(ctx context.Context, options app.Options, in io.Reader, out io.Writer) {
	ctx, cancel := context.WithCancel(ctx)
	a := &agent{life: ctx, options: options, out: &output{to: out, after: map[string]func(){}}, threads: map[sdk.SessionId]*thread{}}
	screened, feed := io.Pipe()
	a.conn = sdk.NewAgentSideConnection(a, a.out, screened)
	a.conn.SetLogger(slog.New(slog.DiscardHandler)) // it would quote messages
	go func() { feed.CloseWithError(screen(feed, in, a.out)) }()
	select {
	case <-a.conn.Done():
	case <-ctx.Done():
	}
	cancel()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, t := range a.threads {
		t.close()
	}
	clear(a.threads)
}

type agent struct {
	life    context.Context
	options app.Options
	out     *output
	conn    *sdk.AgentSideConnection

	mu      sync.Mutex
	threads map[sdk.SessionId]*thread
}

// failure puts the cause in the error's message, which is what editors show.
func failure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, app.ErrNoKey):
		return sdk.NewRequestError(-32000, err.Error(), nil)
	}
	return sdk.NewRequestError(-32603, err.Error(), nil)
}

func invalid(format string, args ...any) error {
	return sdk.NewRequestError(-32602, fmt.Sprintf(format, args...), nil)
}

func (a *agent) Initialize(context.Context, sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "polycode", Version: version.String()},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
			SessionCapabilities: sdk.SessionCapabilities{
				List: &sdk.SessionListCapabilities{}, Resume: &sdk.SessionResumeCapabilities{}, Close: &sdk.SessionCloseCapabilities{},
			},
		},
	}, nil
}

func (a *agent) project(cwd string) (*app.App, error) {
	if !filepath.IsAbs(cwd) {
		return nil, invalid("cwd must be the absolute path of the project's folder")
	}
	options := a.options
	options.Dir = cwd
	project, err := app.Open(options)
	return project, failure(err)
}

// open begins a conversation or, given an id, goes on with one.
func (a *agent) open(ctx context.Context, cwd string, id sdk.SessionId, servers []sdk.McpServer) (*thread, error) {
	project, err := a.project(cwd)
	if err != nil {
		return nil, err
	}
	t := &thread{view: view{conn: a.conn, ws: project.Workspace}, app: project}
	t.useServers(servers)
	if id == "" {
		t.log = project.Sessions.Create()
		_, err = project.ModelInfo(ctx)
	} else {
		a.drop(id)
		t.log, err = project.Sessions.Open(string(id))
	}
	if err != nil {
		project.Close()
		return nil, failure(err)
	}
	t.id = sdk.SessionId(t.log.ID())
	t.life, t.end = context.WithCancel(a.life)
	if err = t.start(); err == nil {
		err = a.add(t)
	}
	if err != nil {
		t.close()
		return nil, failure(err)
	}
	return t, nil
}

func (a *agent) add(t *thread) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.threads) == maxSessions {
		return fmt.Errorf("%d conversations are open; close one", maxSessions)
	}
	a.threads[t.id] = t
	return a.life.Err()
}

func (a *agent) drop(id sdk.SessionId) {
	a.mu.Lock()
	t := a.threads[id]
	delete(a.threads, id)
	a.mu.Unlock()
	if t != nil {
		t.close()
	}
}

func (a *agent) thread(id sdk.SessionId) (*thread, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t := a.threads[id]; t != nil {
		return t, nil
	}
	return nil, invalid("the session is not open; load it, or start a new one")
}

func (a *agent) NewSession(ctx context.Context, r sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	t, err := a.open(ctx, r.Cwd, "", r.McpServers)
	if err != nil {
		return sdk.NewSessionResponse{}, err
	}
	a.out.once(string(t.id), t.announceCommands)
	return sdk.NewSessionResponse{SessionId: t.id, Modes: t.modes()}, nil
}

func (a *agent) reopen(ctx context.Context, cwd string, id sdk.SessionId, servers []sdk.McpServer) (*thread, error) {
	if id == "" {
		return nil, invalid("sessionId is empty; take one from session/list")
	}
	t, err := a.open(ctx, cwd, id, servers)
	if err == nil {
		t.announceCommands()
	}
	return t, err
}

func (a *agent) LoadSession(ctx context.Context, r sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	t, err := a.reopen(ctx, r.Cwd, r.SessionId, r.McpServers)
	if err != nil {
		return sdk.LoadSessionResponse{}, err
	}
	t.replay(t.log.Records())
	return sdk.LoadSessionResponse{Modes: t.modes()}, nil
}

func (a *agent) ResumeSession(ctx context.Context, r sdk.ResumeSessionRequest) (sdk.ResumeSessionResponse, error) {
	t, err := a.reopen(ctx, r.Cwd, r.SessionId, r.McpServers)
	if err != nil {
		return sdk.ResumeSessionResponse{}, err
	}
	return sdk.ResumeSessionResponse{Modes: t.modes()}, nil
}

func (a *agent) ListSessions(_ context.Context, r sdk.ListSessionsRequest) (list sdk.ListSessionsResponse, err error) {
	cwd, _ := filepath.Abs(".") // a failure is refused below
	if r.Cwd != nil {
		cwd = *r.Cwd
	}
	project, err := a.project(cwd)
	if err != nil {
		return list, err
	}
	defer project.Close()
	infos, err := project.Sessions.List()
	list.Sessions = make([]sdk.SessionInfo, len(infos))
	for i, info := range infos {
		list.Sessions[i] = sdk.SessionInfo{SessionId: sdk.SessionId(info.ID), Cwd: cwd, Title: &info.Title, UpdatedAt: new(info.Updated.Format(time.RFC3339))}
	}
	return list, failure(err)
}

func (a *agent) CloseSession(_ context.Context, r sdk.CloseSessionRequest) (sdk.CloseSessionResponse, error) {
	a.drop(r.SessionId)
	return sdk.CloseSessionResponse{}, nil
}

func (a *agent) SetSessionMode(_ context.Context, r sdk.SetSessionModeRequest) (sdk.SetSessionModeResponse, error) {
	t, err := a.thread(r.SessionId)
	if err == nil {
		err = t.setMode(gate.Mode(r.ModeId))
	}
	return sdk.SetSessionModeResponse{}, err
}

func (a *agent) Prompt(ctx context.Context, r sdk.PromptRequest) (sdk.PromptResponse, error) {
	t, err := a.thread(r.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	var limit sdk.StopReason
	switch err = t.prompt(ctx, r.Prompt); {
	case ctx.Err() != nil || t.life.Err() != nil:
		return sdk.PromptResponse{StopReason: sdk.StopReasonCancelled}, nil
	case errors.Is(err, app.ErrMaxSteps):
		limit = sdk.StopReasonMaxTurnRequests
	case errors.Is(err, app.ErrCutOff):
		limit = sdk.StopReasonMaxTokens
	default: // a refusal too: the protocol's reason for it promises that the prompt is forgotten
		return sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn}, failure(err)
	}
	t.show(event.Notice{Message: err.Error()})
	return sdk.PromptResponse{StopReason: limit}, nil
}

// Cancel has nothing to add: the SDK ends the prompt's context.
func (*agent) Cancel(context.Context, sdk.CancelNotification) error { return nil }

func (*agent) Authenticate(context.Context, sdk.AuthenticateRequest) (sdk.AuthenticateResponse, error) {
	return sdk.AuthenticateResponse{}, invalid("poly has no sign-in; store a key with poly keys set PROVIDER in a terminal")
}

// The SDK's interface demands these, which Initialize does not offer.

func (*agent) Logout(context.Context, sdk.LogoutRequest) (sdk.LogoutResponse, error) {
	return sdk.LogoutResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodLogout)
}

func (*agent) DeleteSession(context.Context, sdk.DeleteSessionRequest) (sdk.DeleteSessionResponse, error) {
	return sdk.DeleteSessionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionDelete)
}

func (*agent) SetSessionConfigOption(context.Context, sdk.SetSessionConfigOptionRequest) (sdk.SetSessionConfigOptionResponse, error) {
	return sdk.SetSessionConfigOptionResponse{}, sdk.NewMethodNotFound(sdk.AgentMethodSessionSetConfigOption)
}
