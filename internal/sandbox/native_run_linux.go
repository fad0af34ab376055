package sandbox

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"polycode/internal/egress"
	"polycode/internal/sandbox/jail"
	"polycode/internal/sandbox/plan"
)

// patrolInterval is how often the protection is checked while processes live.
// The workspace reports changes sooner, but not those inside .git.
const patrolInterval = 100 * time.Millisecond

// nativeRun is one jail with the planner and the relay that serve it.
type nativeRun struct {
	policy  Policy
	jail    *jail.Jail
	relay   *egress.Relay
	env     []string
	release []func()

	mu       sync.Mutex
	planner  *plan.Planner
	enforced *plan.Protection
	reach    plan.Reach // since the last update
	commands int        // that have not exited
	notes    []string   // for the next Exit
	patrol   *time.Timer
	closed   bool
}

func startNative(ctx context.Context, p Policy) (_ *nativeRun, err error) {
	r := &nativeRun{policy: p, reach: plan.ReachNothing}
	if r.jail, err = jail.Start(); err != nil {
		return nil, refusal(err, "/proc/sys")
	}
	defer func() {
		if err != nil {
			r.close()
		}
	}()
	// The plan is made while the init starts, and the scan while it mounts.
	r.planner, err = plan.New(plan.Options{
		Workspace: p.Workspace, ReadOnly: p.ReadOnly, Read: p.Read, Write: p.Write, Private: p.Private, Host: true, GitFolder: gitFolder,
	})
	if err != nil {
		return nil, err
	}
	setup := jail.Setup{Rules: append(r.planner.Base, machineFiles(r.planner.Home)...)}
	r.release = append(r.release, claimCaches(p.CacheDir, &setup))
	built := r.jail.Build(setup)
	if _, err := p.Workspace.Masks(ctx); err != nil {
		return nil, err
	}
	if err := built(ctx); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, refusal(err, "/proc/sys")
	}
	if r.relay, err = egress.Start(r.jail, p.Net); err != nil {
		return nil, err
	}
	r.env = p.confinedEnv(slices.Concat(r.relay.Env(), r.planner.Env, []string{"HOME=" + r.planner.Home, "TMPDIR=/tmp"})...)
	r.release = append(r.release, r.relay.Close, p.Workspace.Watch(r.check))
	return r, nil
}

// over reports whether the jail can run no more commands.
func (r *nativeRun) over() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closed || r.jail.Gone()
}

type planStep func(context.Context, plan.Reach) (*plan.Protection, []string, error)

// replan quarantines, and returns the rules if they have changed.
func (r *nativeRun) replan(ctx context.Context, step planStep) (*jail.Rules, error) {
	idle := r.jail.Idle() // asked first: a process may write until it ends
	now, notes, err := step(ctx, r.reach)
	r.notes = append(r.notes, notes...)
	if err != nil {
		return nil, err
	}
	if idle && r.commands == 0 {
		r.reach = plan.ReachNothing
	}
	if now == r.enforced {
		return nil, nil
	}
	r.enforced = now
	var files []plan.Rule
	for _, name := range slices.Sorted(maps.Keys(now.GitFiles)) {
		files = append(files, plan.Rule{Path: gitFolder + "/" + name, Access: plan.Replaced, Content: now.GitFiles[name]})
	}
	// Git must ignore a file before it meets the mask.
	return &jail.Rules{slices.Concat(files, now.Rules), slices.Concat(files, now.GitRules)}, nil
}

func (r *nativeRun) spawn(ctx context.Context, c Command, streams [3]*os.File) (*jail.Process, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, jail.ErrGone
	}
	rules, err := r.replan(ctx, r.planner.Before)
	if err != nil {
		return nil, err
	}
	if r.reach = min(r.reach, plan.ReachFiles); c.Git {
		r.reach = plan.ReachGit
	}
	r.schedule()
	process, err := r.jail.Spawn(ctx, rules, jail.Command{Argv: c.Argv, Dir: c.Dir, Git: c.Git, Env: mergeEnv(r.env, []string{"PWD=" + c.Dir}, c.Env)}, streams)
	if failure, ok := errors.AsType[*jail.Error](err); ok && failure.Unsafe {
		r.closeLocked()
	} else if err == nil {
		r.commands++
	}
	return process, err
}

// schedule makes sure of a check soon.
func (r *nativeRun) schedule() {
	if r.patrol == nil {
		r.patrol = time.AfterFunc(patrolInterval, func() {
			r.mu.Lock()
			r.patrol = nil
			r.mu.Unlock()
			r.check()
		})
	}
}

// check brings running processes' protection up to date.
func (r *nativeRun) check() {
	r.mu.Lock()
	before := len(r.notes)
	r.checkLocked()
	var unseen []string
	if r.commands == 0 {
		unseen = slices.Clone(r.notes[before:])
	}
	r.mu.Unlock()
	r.policy.notify(unseen...)
}

func (r *nativeRun) checkLocked() {
	if r.closed || r.reach == plan.ReachNothing {
		return
	}
	step := r.planner.Update
	if r.commands > 0 {
		step = r.planner.During
	}
	// A command may slow the init down, but gains no time by it.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	rules, err := r.replan(ctx, step)
	if err == nil && r.reach == plan.ReachNothing {
		if rules != nil {
			r.enforced = nil // the next command brings them
		}
		return
	}
	if err == nil {
		err = r.jail.Enforce(ctx, rules)
	}
	if err != nil {
		r.notes = append(r.notes, "The sandbox ended all its processes: "+err.Error()+".")
		r.closeLocked()
		return
	}
	r.schedule()
}

// exited returns the notes for a command that has just ended.
func (r *nativeRun) exited() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commands--
	if !r.closed && r.jail.Gone() {
		r.notes = append(r.notes, "The sandbox stopped, and all its processes with it; the machine may be out of memory. The next command starts it again.")
	}
	r.checkLocked()
	notes := append(r.notes, r.relay.Blocked()...)
	r.notes = nil
	return notes
}

func (r *nativeRun) close() {
	r.mu.Lock()
	before := len(r.notes)
	r.closeLocked()
	unseen := slices.Clone(r.notes[before:])
	r.mu.Unlock()
	r.policy.notify(unseen...)
}

func (r *nativeRun) closeLocked() {
	if r.closed {
		return
	}
	r.closed = true
	r.jail.Close()
	if r.reach != plan.ReachNothing {
		if _, err := r.replan(context.Background(), r.planner.Update); err != nil {
			r.notes = append(r.notes, err.Error())
		}
	}
	for _, release := range r.release {
		release()
	}
}
