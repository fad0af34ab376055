package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"polycode/internal/event"
	"polycode/internal/tool"
	"polycode/internal/version"
)

// The usual values of mcp.startTimeout and mcp.callTimeout, in seconds.
const (
	startTimeout = 30
	callTimeout  = 120
)

// handshake is the last version of the protocol that begins with "initialize".
// It is tried first, since older servers exit on any other first message.
const handshake = "2025-11-25"

// Front is the user's side of a conversation. Each part may be nil.
type Front struct {
	Ask    event.Approver
	Notify func(message string)
	// Planning reports plan mode, in which a server that starts cannot change the project.
	Planning func() bool
}

func (f Front) planning() bool { return f.Planning != nil && f.Planning() }

// client is one conversation's use of one server, which it starts again if it ends.
type client struct {
	m         *Manager
	server    *Server
	front     Front
	anonymous bool // it sends no stored token

	// turn is held while the server starts or a change is settled.
	turn chan struct{}

	mu      sync.Mutex
	link    *link
	pinned  []Tool
	offered []Tool
	blocked []string // hosts that were refused, for the next result
}

func (m *Manager) newClient(s *Server, f Front) *client {
	return &client{m: m, server: s, front: f, turn: make(chan struct{}, 1)}
}

func (c *client) notify(message string) {
	if c.front.Notify != nil {
		c.front.Notify("MCP server " + c.server.word() + ": " + message)
	}
}

// public makes an error fit to show.
func (c *client) public(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	if c.server.URL != "" {
		text = withoutQueries(text)
	}
	return errors.New(tool.Shorten(c.m.Redactor.String(text), 4<<10))
}

// withoutQueries cuts each query from the addresses that net/http quotes in its errors.
func withoutQueries(text string) string {
	parts := strings.Split(text, `"`)
	for i, part := range parts {
		if strings.HasPrefix(part, "http") {
			parts[i], _, _ = strings.Cut(part, "?")
		}
	}
	return strings.Join(parts, `"`)
}

func (c *client) approves(ctx context.Context, ch *change) bool {
	if c.front.Ask == nil {
		return false
	}
	q := ch.question(c.server)
	q.Detail = c.m.Redactor.String(q.Detail)
	choice := c.front.Ask(ctx, q).Choice
	return choice == event.Once || choice == event.Always
}

func (c *client) askHost(ctx context.Context, host string) bool {
	var answer event.Answer
	if c.front.Ask != nil {
		answer = c.front.Ask(ctx, event.Question{Topic: event.TopicHost, Title: "Let the MCP server " + c.server.word() + " reach this host?", Detail: host, Rules: []string{host}})
	}
	if answer.Choice == event.Always {
		if err := c.m.Grant(ctx, c.server, Grant{AllowHosts: []string{host}}, false); err != nil {
			c.notify("the host is allowed only until the server ends: " + err.Error())
		}
	}
	allowed := answer.Choice == event.Once || answer.Choice == event.Always
	if !allowed {
		note := "the sandbox blocked " + host + "; to allow it, run " + c.server.command("grant", "--allow-host", shellWord(host))
		c.notify(note)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.blocked = append(c.blocked[max(0, len(c.blocked)-4):], note)
	}
	return allowed
}

// ready returns a live link whose tools have been compared with their pins.
// With ask, it puts a change that blocks the server to the user.
func (c *client) ready(ctx context.Context, ask bool) (*link, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	l, offered, err := c.refresh(ctx, ask)
	if ctx.Err() == nil {
		c.m.track(c, err)
	}
	if err != nil {
		return nil, err
	}
	pinned, err := c.m.pin(c.server, offered, false)
	ch := pendingTools(pinned, offered)
	if err == nil && ch != nil && ch.blocks && ask && c.approves(ctx, ch) {
		pinned, err = c.m.pin(c.server, offered, true)
		ch = nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pinned, c.offered = pinned, offered
	if err == nil && ch != nil && ch.blocks {
		err = withheld{ch.withheld(c.server)}
	}
	return l, err
}

// withheld is the error of a server that may not be used, as opposed to one that failed.
type withheld struct{ error }

func (withheld) Remedy() string { return "" }

// refresh starts the server if need be, and returns its current tools.
func (c *client) refresh(ctx context.Context, ask bool) (*link, []Tool, error) {
	c.mu.Lock()
	l, offered := c.link, c.offered
	c.mu.Unlock()
	if usable := l != nil && l.ctx.Err() == nil && (!l.readOnly || c.front.planning()); usable && !l.stale.Load() {
		return l, offered, nil
	} else if usable {
		limited, cancel := c.limit(ctx, "startTimeout", c.m.Config().MCP.StartTimeout, startTimeout)
		defer cancel()
		if offered, err := c.listTools(limited, l); err == nil {
			return l, offered, nil
		}
	}
	c.stop()
	// The plan is made anew for each start: the agent may have edited the script since the last.
	p := c.m.plan(ctx, c.server).sealed()
	if err := p.err(); err != nil {
		return nil, nil, withheld{err}
	}
	if ch := p.pendingScripts(); ch != nil && (!ask || !c.approves(ctx, ch)) {
		return nil, nil, withheld{ch.withheld(c.server)}
	}
	if p.Footprint == nil || !maps.Equal(p.Footprint, p.footprint) {
		if err := c.m.approveFootprint(p); err != nil {
			return nil, nil, err
		}
	}
	l, offered, err := c.connect(ctx, p)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link = l
	return l, offered, err
}

func (c *client) limit(ctx context.Context, key string, setting, usual int) (context.Context, context.CancelFunc) {
	limit := seconds(setting, usual)
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("it gave no answer in %v; raise mcp.%s if it needs longer", limit, key))
}

// connect starts a server and lists its tools.
func (c *client) connect(ctx context.Context, p *startPlan) (l *link, tools []Tool, err error) {
	ctx, cancel := c.limit(ctx, "startTimeout", c.m.Config().MCP.StartTimeout, startTimeout)
	defer cancel()
	l, err = c.open(ctx, p, handshake)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && (refusal.Code == sdk.CodeUnsupportedProtocolVersion || refusal.Code == jsonrpc.CodeMethodNotFound) {
		l.close()
		l, err = c.open(ctx, p, "")
	}
	if err == nil {
		tools, err = c.listTools(ctx, l)
	}
	if err != nil {
		l.close()
		return nil, nil, l.log.explain(err)
	}
	return l, tools, nil
}

// open always returns a link, which the caller closes.
func (c *client) open(ctx context.Context, p *startPlan, protocol string) (l *link, err error) {
	l = new(link)
	l.ctx, l.fail = context.WithCancelCause(context.Background())
	var transport sdk.Transport
	if p.final.URL == "" {
		transport = c.startCommand(l, p)
	} else if transport, err = c.openRemote(l, p); err != nil {
		return l, err
	}
	// No capabilities: a server can neither sample the model, question the user nor learn of folders.
	client := sdk.NewClient(&sdk.Implementation{Name: "polycode", Version: version.String()}, &sdk.ClientOptions{
		Capabilities:           &sdk.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { l.stale.Store(true) },
	})
	l.session, err = request(ctx, l, func(context.Context) (*sdk.ClientSession, error) {
		return client.Connect(l.ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
	})
	if err == nil {
		go func() { l.fail(errors.Join(errors.New("the connection ended"), l.session.Wait())) }()
	}
	return l, err
}

func (c *client) stop() {
	c.mu.Lock()
	l := c.link
	c.link = nil
	c.mu.Unlock()
	if l != nil {
		l.close()
	}
}

// call runs a tool, and waits for its server first.
func (c *client) call(ctx context.Context, name string, args json.RawMessage) (tool.Result, error) {
	result, err := c.callOnce(ctx, name, args)
	if errors.Is(err, sdk.ErrSessionMissing) { // the server restarted, and did not run the call
		c.stop()
		result, err = c.callOnce(ctx, name, args)
	}
	if err != nil {
		_, refused := errors.AsType[withheld](err)
		if err = fmt.Errorf("MCP server %s: %w", c.server.word(), c.public(err)); refused {
			err = withheld{err}
		}
		return tool.Result{}, err
	}
	out := render(result)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, note := range c.blocked {
		out.Text += "\n[" + note + "]"
	}
	c.blocked = nil
	return out, nil
}

func (c *client) callOnce(ctx context.Context, name string, args json.RawMessage) (*sdk.CallToolResult, error) {
	l, err := c.ready(ctx, true)
	if err != nil {
		return nil, err
	}
	limited, cancel := c.limit(ctx, "callTimeout", c.m.Config().MCP.CallTimeout, callTimeout)
	defer cancel()
	result, err := request(limited, l, func(ctx context.Context) (*sdk.CallToolResult, error) {
		return l.session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: args})
	})
	if _, login := errors.AsType[*unauthorized](err); login || err != nil && limited.Err() != nil && ctx.Err() == nil {
		l.fail(err) // the next call starts afresh
	}
	if err != nil && l.ctx.Err() != nil {
		err = l.log.explain(err)
		c.m.track(c, err)
	}
	return result, err
}
