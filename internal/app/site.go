package app

import (
	"context"
	"sync"

	"polycode/internal/agent"
	"polycode/internal/config"
	"polycode/internal/event"
	"polycode/internal/llm"
	"polycode/internal/sandbox"
	"polycode/internal/tool"
	"polycode/internal/workspace"
)

// site is a place to work: a tree of files and the sandbox around it.
type site struct {
	ws     *workspace.Workspace
	policy func() sandbox.Policy
	box    func() (sandbox.Sandbox, error)
}

func (c *Conversation) newSite(ws *workspace.Workspace, kind sandbox.Kind) *site {
	s := &site{ws: ws}
	s.policy = sync.OnceValue(func() sandbox.Policy {
		p := c.app.Policy()
		p.Notify = func(message string) { c.emit(event.Notice{Message: message}) }
		if c.ask != nil {
			p.Net.Ask = c.askHost
		}
		if ws != p.Workspace {
			p.Workspace, p.Net.Ports = ws, nil
		}
		return p
	})
	s.box = sync.OnceValues(func() (sandbox.Sandbox, error) { return sandbox.Open(kind, s.policy()) })
	return s
}

func (s *site) ready(ctx context.Context) error {
	box, err := s.box()
	if err != nil {
		return err
	}
	return box.Ready(ctx)
}

func (s *site) close() error {
	box, err := s.box()
	if err != nil {
		return nil // it never opened
	}
	return box.Close()
}

// siteTools returns a new set of the tools that work on the site's files, for an agent with this history.
func (c *Conversation) siteTools(s *site, history ...*llm.Message) []tool.Tool {
	shell := &tool.Shell{Redactor: c.app.Redactor, Policy: s.policy, Confined: c.perms.Policy().Confined, Sandbox: func(ctx context.Context) (sandbox.Sandbox, error) {
		if err := s.ready(ctx); err != nil {
			return nil, agent.Fatal{Cause: err}
		}
		return s.box()
	}}
	return append(tool.Files(s.ws, c.app.Redactor, history...), shell.Tools()...)
}

// dispatcher returns the way to run tools at a site.
func (c *Conversation) dispatcher(s *site, tools []tool.Tool) *agent.Dispatcher {
	return &agent.Dispatcher{
		Guards: c.guards, Tools: tools, Permissions: c.perms, Redactor: c.app.Redactor, Emit: c.emit, Workspace: s.ws,
		Learn: func(ctx context.Context) { c.app.learnSecrets(ctx, s.ws) },
	}
}

// learnSecrets costs next to nothing while the .env files do not change.
func (a *App) learnSecrets(ctx context.Context, ws *workspace.Workspace) {
	secrets := ws.Secrets(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(secrets) > 0 && (len(a.learned) == 0 || &secrets[0] != &a.learned[0]) {
		a.Redactor.Learn(secrets...)
		a.learned = secrets
	}
}

func (c *Conversation) askHost(ctx context.Context, host string) bool {
	answer := c.ask(ctx, event.Question{Topic: event.TopicHost, Title: "Let commands reach this host?", Detail: host, Rules: []string{host}})
	if answer.Choice == event.Always {
		err := config.GrantsFile(c.app.stateDir()).Update(func(g *config.Grants) error {
			g.Hosts = append(g.Hosts, host)
			return nil
		})
		if err != nil {
			c.emit(event.Notice{Message: "the host is allowed only until poly exits: " + err.Error()})
		}
	}
	return answer.Choice == event.Once || answer.Choice == event.Always
}
