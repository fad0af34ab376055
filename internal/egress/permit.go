package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"

	"polycode/internal/netguard"
)

const (
	maxNotes = 8
	// maxQuestions bounds the prompts that one command can raise.
	maxQuestions = 16
)

// target is a canonical host and a port.
type target struct {
	host string
	port uint16
}

func (t target) String() string { return net.JoinHostPort(t.host, strconv.Itoa(int(t.port))) }

// permit returns the guard to reach t with, asking the user if need be.
// Nothing about t leaves the machine before it has returned.
func (r *Relay) permit(ctx context.Context, t target) (netguard.Guard, error) {
	guard, allowed := r.policy.Guard, r.policy.All
	for _, rule := range r.rules {
		if rule.covers(t.host) && (rule.port == 0 || rule.port == t.port) {
			allowed = true
			guard.AllowPrivate = guard.AllowPrivate || rule.private
		}
	}
	if err := guard.CheckName(t.host); err != nil {
		return guard, r.failed(t, err)
	}
	if !allowed && !r.ask(ctx, t.host) {
		return guard, r.notAllowed(t.host)
	}
	return guard, nil
}

// dial connects to t outside the sandbox, if that is allowed.
func (r *Relay) dial(ctx context.Context, t target) (net.Conn, error) {
	guard, err := r.permit(ctx, t)
	if err != nil {
		return nil, err
	}
	conn, err := guard.DialContext(ctx, "tcp", t.String())
	if err != nil {
		return nil, r.failed(t, err)
	}
	return conn, nil
}

// ask puts one question at a time. It belongs to the relay, not to the
// connection: a client that gives up and retries finds the answer waiting.
func (r *Relay) ask(ctx context.Context, host string) bool {
	if r.policy.Ask == nil {
		return false
	}
	known := func() (yes, ok bool) {
		r.mu.Lock()
		defer r.mu.Unlock()
		yes = r.granted[host]
		return yes, yes || slices.Contains(r.asked, host) || len(r.asked) >= maxQuestions
	}
	if yes, ok := known(); ok {
		return yes
	}
	select {
	case r.asking <- struct{}{}:
		defer func() { <-r.asking }()
	case <-ctx.Done():
		return false
	}
	if yes, ok := known(); ok {
		return yes
	}
	yes := r.policy.Ask(r.ctx, host)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked = append(r.asked, host)
	if yes {
		r.granted[host] = true
	}
	return yes
}

// blocked is a refusal by policy, as opposed to a failure of the network.
type blocked string

func (b blocked) Error() string { return string(b) }

func (r *Relay) notAllowed(host string) error {
	entry := fmt.Sprintf("%q", host)
	if preset := presetOf(host); preset != "" {
		entry += fmt.Sprintf(" or the preset %q", preset)
	}
	cause := "The sandbox blocked network access to " + host + "."
	r.note("%s To allow it, add %s to sandbox.allowHosts.", cause, entry)
	return blocked(cause) // the note follows the command's output, and has the remedy
}

// failed notes why t was not reached, since its client only sees a closed connection.
func (r *Relay) failed(t target, err error) error {
	refused, ok := errors.AsType[*netguard.Refused](err)
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case !ok:
		return errors.New(r.note("%s is allowed, but could not be reached: %v", t, err))
	case refused.Class == netguard.Metadata:
		return blocked(r.note("The sandbox blocked %s: %v. No setting allows it.", t, refused))
	}
	return blocked(r.note("The sandbox blocked %s: %v. To allow it, add %q to sandbox.allowHosts in the user's own config.", t, refused, t))
}

func (r *Relay) note(format string, args ...any) string {
	text := fmt.Sprintf(format, args...)
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.Contains(r.notes, text) {
		return text
	}
	if len(r.notes) < maxNotes {
		r.notes = append(r.notes, text)
	} else if len(r.notes) == maxNotes {
		r.notes = append(r.notes, "More connections were blocked or failed.")
	}
	return text
}

// Blocked returns the notes since the last call, which marks the end of a
// command: a host that the user refused may be asked about again.
func (r *Relay) Blocked() []string {
	for _, host := range r.unusedNames() {
		r.note("%s was looked up, but no connection reached the sandbox's relay. A program that ignores HTTPS_PROXY needs an uncommon port named: add \"%s:PORT\" to sandbox.allowHosts.", host, host)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	notes := r.notes
	r.notes, r.asked = nil, nil
	return notes
}
