package agent

import (
	"context"
	"slices"
	"strings"
	"sync"

	"polycode/internal/event"
	"polycode/internal/gate"
)

// Permissions is a conversation's mode and rules, which its subagents share.
// It is safe for concurrent use.
type Permissions struct {
	ask    event.Approver
	save   func([]gate.Rule) error
	asking chan struct{}

	mu     sync.Mutex
	policy gate.Policy
}

// NewPermissions returns permissions that put questions to ask, which may be
// nil, and keep what the user always allows through save.
func NewPermissions(policy gate.Policy, ask event.Approver, save func([]gate.Rule) error) *Permissions {
	return &Permissions{policy: policy, ask: ask, save: save, asking: make(chan struct{}, 1)}
}

// Policy returns the current policy.
func (p *Permissions) Policy() gate.Policy {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.policy
}

// SetMode takes effect from the next call.
func (p *Permissions) SetMode(mode gate.Mode) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.policy.Mode = mode
}

func (p *Permissions) grant(rules []gate.Rule) error {
	p.mu.Lock()
	p.policy.Allow = slices.Concat(p.policy.Allow, rules)
	p.mu.Unlock()
	return p.save(rules)
}

// approve asks the user, unless the answer to an earlier question has settled it.
func (d *Dispatcher) approve(ctx context.Context, p prepared, decide func() gate.Decision) error {
	perms := d.Permissions
	select {
	case perms.asking <- struct{}{}:
		defer func() { <-perms.asking }()
	case <-ctx.Done():
		return errNotRun
	}
	decision := decide()
	switch {
	case decision.Verdict == gate.Allow:
		return nil
	case decision.Verdict == gate.Deny:
		return denial{decision.Reason, decision.Remedy()}
	case perms.ask == nil:
		return denial{decision.Reason + ", and nobody can be asked in this run; go on without it", decision.Remedy()}
	}
	q, err := d.question(p, decision)
	if err != nil {
		return err
	}
	switch answer := perms.ask(ctx, q); {
	case answer.Choice == event.Once:
	case answer.Choice == event.Always && len(q.Rules) > 0:
		if err := perms.grant(decision.Rules); err != nil {
			d.Emit(event.Notice{Message: "the rule holds only until poly exits: " + err.Error()})
		}
	case answer.Choice == event.Auto && q.OfferAuto:
		perms.SetMode(gate.Auto)
	case answer.Note != "":
		return denial{reason: "the user said no: " + answer.Note}
	default:
		return denial{reason: "the user said no; do not try it another way"}
	}
	return nil
}

func (d *Dispatcher) question(p prepared, decision gate.Decision) (event.Question, error) {
	q := event.Question{
		Topic: event.TopicOther, Title: "Use " + p.Effects.Tool + "?", Detail: p.Summary, CallID: p.call.ID,
		Rules: gate.Texts(decision.Rules), OfferAuto: decision.Mode == gate.Auto,
	}
	switch {
	case p.Effects.OnHost:
		q.Topic, q.Title = event.TopicHostCommand, "Run this command outside the sandbox?"
	case p.Effects.Command != nil:
		q.Topic, q.Title = event.TopicCommand, "Run this command?"
	case p.Diff != nil:
		diff, err := p.Diff()
		if err != nil {
			return q, err
		}
		q.Topic, q.Title, q.Detail = event.TopicEdit, "Change "+p.Summary+"?", diff
	}
	// What the model wrote is shown as written, since a placeholder could hide part of it.
	// But a rule that holds a secret is not saved.
	if rules := strings.Join(q.Rules, "\n"); d.Redactor.String(rules) != rules {
		q.Rules = nil
	}
	if d.Agent != "" {
		q.Title = "Subagent: " + q.Title
	}
	return q, nil
}
