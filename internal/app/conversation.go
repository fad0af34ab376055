package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"polycode/internal/agent"
	"polycode/internal/config"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/llm"
	"polycode/internal/sandbox"
	"polycode/internal/session"
	"polycode/internal/tool"
)

// integrations is filled by each feature's own file. They run in Start, so they do no slow work.
var integrations []func(*Conversation)

// extensions is what integrations add to a conversation.
type extensions struct {
	toolSources        []func(context.Context) []tool.Tool // asked once, at the first turn
	promptSources      []func(context.Context) string      // likewise
	commandSources     []func() []Command
	userCommandSources []func() []Command
	beforeTurn         []func(context.Context, *Input) error // an error fails the turn
	onMessage          []func(context.Context, Input) error  // likewise, and for steering text too
	atStop             []func(context.Context) string        // a text makes the model go on
	afterTurn          []func(context.Context)
	subagentEvents     []func(context.Context, SubagentEvent)
	resters            []func()
	closers            []func()
	guards             agent.Guards
}

// Conversation is one history with its sandbox. One turn or command runs at a
// time; Steer, Status and SetMode may be called meanwhile.
type Conversation struct {
	extensions
	app   *App
	emit  event.Sink
	ask   event.Approver
	log   session.Log
	site  *site
	perms *agent.Permissions
	agent agent.Agent
	// added holds the tools of toolSources, from the first turn on.
	added []tool.Tool

	turn     sync.Mutex
	damaged  int  // lost records that the history has yet to be mended for
	planning bool // what the model was last told of plan mode

	mu       sync.Mutex
	status   Status
	steering bool // a turn is running that will take what is in steered
	steered  []string
	notes    []string
}

// Status is what a status line shows. Usage and Cost cover the whole conversation.
type Status struct {
	Model           string // "" until one is known
	Mode            gate.Mode
	Sandbox         sandbox.Kind
	Context, Window int
	Usage           llm.Usage
	Cost            float64
}

// Start begins or resumes a conversation. It opens no model and starts no process.
func (a *App) Start(f Front) (*Conversation, error) {
	settings := a.Config()
	mode := cmp.Or(f.Mode, settings.Mode, gate.AskMode)
	grantsFile := config.GrantsFile(a.stateDir())
	grants, err := grantsFile.Load()
	if err = errors.Join(err, checkMode(settings, mode)); err != nil {
		if f.Log != nil {
			_ = f.Log.Close()
		}
		return nil, usageError{err}
	}
	c := &Conversation{app: a, log: f.Log, ask: oneAtATime(f.Ask)}
	if c.log == nil {
		c.log = a.Sessions.Create()
	}
	c.emit, c.guards.Audit = c.relay(f.Emit), f.Audit
	c.site = c.newSite(a.Workspace, settings.Sandbox.Kind)
	c.perms = agent.NewPermissions(gate.Policy{
		Mode: mode, Confined: settings.Sandbox.Kind != sandbox.Local,
		Allow: slices.Concat(settings.Permissions.Allow, grants.Allow), Deny: settings.Permissions.Deny,
	}, c.ask, func(rules []gate.Rule) error {
		return grantsFile.Update(func(g *config.Grants) error {
			g.Allow = append(g.Allow, rules...)
			return nil
		})
	})
	past := session.Replay(c.log.Records())
	c.damaged = past.Damaged
	c.recallNotes(c.log.Records())
	c.status = Status{Model: a.chosenModel(), Sandbox: settings.Sandbox.Kind, Context: past.Context, Usage: past.Usage, Cost: past.Cost}
	if a.options.Model == "" && a.options.Tier == "" && !a.options.Hosted && !strings.HasPrefix(past.Model, "script:") {
		c.status.Model = cmp.Or(past.Model, c.status.Model)
	}
	c.agent = agent.Agent{
		Request: llm.Request{System: past.System, Tools: past.Tools, Messages: llm.Repair(past.History), Effort: settings.Effort, CacheKey: c.ID()},
		Meter:   &agent.Meter{MaxCost: a.options.MaxCost}, MaxSteps: a.options.MaxSteps, Context: past.Context,
		Save: c.save, Between: c.between, Compacting: c.compacting,
	}
	for _, integrate := range integrations {
		integrate(c)
	}
	return c, nil
}

func (c *Conversation) save(r session.Record) error {
	r.Version, r.Time = session.Version, time.Now().UTC()
	c.update(func(s *Status) { s.Usage, s.Cost = s.Usage.Add(r.Usage), s.Cost+r.Cost })
	return c.log.Append(r)
}

func (c *Conversation) update(change func(*Status)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.status)
}

// ID names the conversation's log.
func (c *Conversation) ID() string { return c.log.ID() }

// Status never waits for a turn.
func (c *Conversation) Status() Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := c.status
	status.Mode = c.perms.Policy().Mode
	return status
}

// SetMode takes effect from the next call.
func (c *Conversation) SetMode(mode gate.Mode) error {
	_, err := gate.ParseMode(string(mode))
	if err = errors.Join(err, checkMode(c.app.Config(), mode)); err == nil {
		c.perms.SetMode(mode)
	}
	return err
}

// SetModel changes the model between turns.
func (c *Conversation) SetModel(ctx context.Context, id string) error {
	if !c.turn.TryLock() {
		return errBusy
	}
	defer c.turn.Unlock()
	return c.useModel(ctx, id)
}

func (c *Conversation) useModel(ctx context.Context, id string) error {
	model, err := c.app.openModel(ctx, id)
	if err == nil {
		c.agent.Model = model
		c.update(func(s *Status) { s.Model, s.Window = id, model.Info().Window })
	}
	return err
}

// Ready starts the sandbox now. The error gives the cause and the remedy.
func (c *Conversation) Ready(ctx context.Context) error { return c.site.ready(ctx) }

func (c *Conversation) box() (sandbox.Sandbox, error) { return c.site.box() }

// Rest stops the sandbox; the next command starts it again.
func (c *Conversation) Rest() {
	for _, rest := range c.resters {
		rest()
	}
	if box, err := c.box(); err == nil {
		box.Rest()
	}
}

// Close waits for a running turn, whose context the caller has ended, and ends every process.
func (c *Conversation) Close() error {
	c.turn.Lock()
	defer c.turn.Unlock()
	for _, release := range slices.Backward(c.closers) {
		release()
	}
	c.closers = nil
	return errors.Join(c.site.close(), c.log.Close())
}
