//go:build unix

package sandbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"polycode/internal/egress"
	"polycode/internal/sandbox/plan"
)

// seatbeltBox is the native sandbox of macOS. Each command runs on the host,
// under a profile made for it from the plan.
type seatbeltBox struct {
	policy           Policy
	program, netstat string

	mu     sync.Mutex
	run    *seatbeltRun
	proven bool
	notes  []string // for the next Exit
	closed bool
}

// seatbeltRun is what the commands between two rests share.
type seatbeltRun struct {
	host    *local
	scratch string
	planner *plan.Planner
	relay   *egress.Relay
	rules   []plan.Rule // before the protection's
	release []func()

	reach     plan.Reach // never lessens: nothing tells for sure that a process has gone
	git       int        // running commands that may write .git
	shown     *plan.Protection
	loopback  bool // the host's listeners are known
	hostPorts []uint16
}

func (s *seatbeltBox) Shell(line string) []string { return HostShell(line) }

func (s *seatbeltBox) Ready(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.begin(ctx)
}

func (s *seatbeltBox) begin(ctx context.Context) (err error) {
	if s.closed {
		return ErrClosed
	} else if s.run != nil {
		return nil
	}
	p := s.policy
	r := &seatbeltRun{host: &local{policy: p, id: rand.Text(), running: map[*hostProcess]bool{}}, reach: plan.ReachNothing}
	if r.scratch, err = os.MkdirTemp("", "poly"); err != nil {
		return err
	}
	r.scratch, _ = plan.Trace(r.scratch)
	s.run = r
	defer func() {
		if err != nil {
			s.end()
		}
	}()
	stop, err := startSweeper(r.host.id, r.scratch)
	if err != nil {
		return err
	}
	r.release = append(r.release, stop)
	if r.planner, err = p.planner(Native, r.scratch+"/git"); err != nil {
		return err
	}
	if r.relay, err = egress.StartProxy(p.Net); err != nil {
		return err
	}
	r.release = append(r.release, r.relay.Close, patrol(p.Workspace, s.check))
	if err := r.furnish(p); err != nil {
		return err
	}
	if err := s.prove(ctx); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("the native sandbox failed its self-test, so no command will run: %w\nUse --sandbox docker, or --sandbox local to run commands unconfined", err)
	}
	return nil
}

func (s *seatbeltBox) Start(ctx context.Context, c Command) (Process, error) {
	c, err := c.resolve(s.policy.Workspace.Dir())
	if err != nil {
		return nil, err
	}
	if _, err := lookPath(c.Argv[0], filepath.SplitList(os.Getenv("PATH"))); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.begin(ctx); err != nil {
		return nil, err
	}
	r := s.run
	now, err := s.replan(ctx, r.planner.Before)
	if err != nil {
		return nil, err
	}
	if err := r.showGitFiles(now); err != nil {
		return nil, err
	}
	// While none of the sandbox's processes lives, every listener is the host's.
	if r.loopback && len(marked([]byte(familyVariable+r.host.id))) == 0 {
		if ports := s.listeners(ctx); slices.Contains(ports, r.relay.ProxyPort()) {
			r.hostPorts = ports
		}
	}
	rules := now.Rules
	if r.reach = min(r.reach, plan.ReachFiles); c.Git {
		rules, r.reach = now.GitRules, plan.ReachGit
		c.Env = append([]string{"PATH=" + filepath.Join(r.scratch, "git", plan.ShimFolder) + ":" + os.Getenv("PATH")}, c.Env...)
	}
	profile, err := s.profile(ctx, rules)
	if err != nil {
		return nil, err
	}
	c.Argv = slices.Concat([]string{s.program}, profile.Arguments(), c.Argv)
	process, err := r.host.Start(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.Git {
		r.git++
	}
	wait := sync.OnceValues(func() (Exit, error) {
		exit, err := process.Wait()
		exit.Notes = s.exited(r, c.Git)
		return exit, err
	})
	go wait() //nolint:errcheck // quarantines even if nobody calls Wait
	return seatbeltProcess{process, wait}, nil
}

type seatbeltProcess struct {
	Process
	wait func() (Exit, error)
}

func (p seatbeltProcess) Wait() (Exit, error) { return p.wait() }

// replan quarantines, and returns the protection that is needed now.
func (s *seatbeltBox) replan(ctx context.Context, step func(context.Context, plan.Reach) (*plan.Protection, []string, error)) (*plan.Protection, error) {
	if s.run.git > 0 {
		step = s.run.planner.During
	}
	now, notes, err := step(ctx, s.run.reach)
	s.notes = append(s.notes, notes...)
	return now, err
}

// quarantine looks at what the commands have left. If it cannot, they end.
func (s *seatbeltBox) quarantine() {
	if s.run == nil || s.run.reach == plan.ReachNothing {
		return
	}
	if _, err := s.replan(context.Background(), s.run.planner.Update); err != nil {
		s.notes = append(s.notes, "The sandbox ended all its processes: "+err.Error()+".")
		s.run.host.Close()
	}
}

func (s *seatbeltBox) check() {
	s.policy.announce(&s.mu, &s.notes, func() bool {
		s.quarantine()
		s.endIfBroken()
		return false
	})
}

func (s *seatbeltBox) endIfBroken() {
	if s.run != nil && s.run.host.Ready(context.Background()) != nil {
		s.end()
	}
}

// exited returns the notes for a command that has just ended.
func (s *seatbeltBox) exited(r *seatbeltRun, git bool) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if git {
		r.git--
	}
	s.quarantine()
	s.endIfBroken()
	notes := append(s.notes, r.relay.Blocked()...)
	s.notes = nil
	return notes
}

func (s *seatbeltBox) end() {
	r := s.run
	if r == nil {
		return
	}
	r.host.Close()
	r.git = 0
	s.quarantine()
	for _, release := range r.release {
		release()
	}
	os.RemoveAll(r.scratch)
	s.run = nil
}

func (s *seatbeltBox) Rest() {
	s.policy.announce(&s.mu, &s.notes, func() bool {
		s.end()
		return false
	})
}

func (s *seatbeltBox) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.Rest()
	return nil
}
