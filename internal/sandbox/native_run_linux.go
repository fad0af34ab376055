package sandbox

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"polycode/internal/egress"
	"polycode/internal/sandbox/jail"
	"polycode/internal/sandbox/plan"
)

// How often the protection is checked while processes live. The workspace
// reports changes at once, but not those inside .git.
const (
	patrolInterval    = time.Second
	gitPatrolInterval = 100 * time.Millisecond // while some may write there
)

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
	reach    plan.Reach   // since the last update
	commands map[bool]int // that have not exited, by Command.Git
	notes    []string     // for the next Exit
	patrol   *time.Timer
	shimmed  bool // git has a stand-in
	closed   bool
}

func startNative(ctx context.Context, p Policy) (_ *nativeRun, err error) {
	r := &nativeRun{policy: p, reach: plan.ReachNothing, commands: map[bool]int{}}
	// The plan is made while the init starts, and the scan while it mounts.
	planned := make(chan error, 1)
	go func() {
		var err error
		r.planner, err = p.planner(Native, gitFolder)
		planned <- err
	}()
	r.jail, err = jail.Start()
	errPlan := <-planned
	if err != nil {
		return nil, refusal(err, "/proc/sys")
	}
	defer func() {
		if err != nil {
			r.close()
		}
	}()
	if errPlan != nil {
		return nil, errPlan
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
	r.patrol = time.AfterFunc(patrolInterval, r.check)
	r.release = append(r.release, r.relay.Close, p.Workspace.Watch(r.check), func() { r.patrol.Stop() })
	return r, nil
}

// over reports whether the jail can run no more commands.
func (r *nativeRun) over() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closed || r.jail.Gone()
}

func (r *nativeRun) busy() bool { return r.commands[false]+r.commands[true] > 0 }

type planStep func(context.Context, plan.Reach) (*plan.Protection, []string, error)

// replan quarantines, and returns the rules if they have changed.
func (r *nativeRun) replan(ctx context.Context, step planStep) (*jail.Rules, error) {
	idle := r.jail.Idle() // asked first: a process may write until it ends
	now, notes, err := step(ctx, r.reach)
	r.notes = append(r.notes, notes...)
	if err != nil {
		return nil, err
	}
	if idle && !r.busy() {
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
	if r.shimmed = now.GitShim != nil; r.shimmed {
		files = append(files, plan.Rule{Path: shimFolder + "/git", Access: plan.Replaced, Content: now.GitShim, Mode: 0o100})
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
	step := r.planner.Before
	if r.commands[true] > 0 {
		step = r.planner.During
	}
	rules, err := r.replan(ctx, step)
	if err != nil {
		return nil, err
	}
	if r.reach = min(r.reach, plan.ReachFiles); c.Git {
		r.reach = plan.ReachGit
	}
	r.schedule()
	env := mergeEnv(r.env, []string{"PWD=" + c.Dir}, c.Env)
	for i, entry := range env {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok && c.Git && r.shimmed {
			env[i] = "PATH=" + shimFolder + ":" + path
		}
	}
	process, err := r.jail.Spawn(ctx, rules, jail.Command{Argv: c.Argv, Dir: c.Dir, Git: c.Git, Env: env}, streams)
	if failure, ok := errors.AsType[*jail.Error](err); ok && failure.Unsafe {
		r.closeLocked()
	} else if err == nil {
		r.commands[c.Git]++
	}
	return process, err
}

// schedule sets the time of the next check, counting from one just made.
func (r *nativeRun) schedule() {
	if r.reach == plan.ReachGit {
		r.patrol.Reset(gitPatrolInterval)
	} else {
		r.patrol.Reset(patrolInterval)
	}
}

// check brings running processes' protection up to date.
func (r *nativeRun) check() {
	r.policy.announce(&r.mu, &r.notes, func() bool {
		r.checkLocked()
		return r.busy()
	})
}

func (r *nativeRun) checkLocked() {
	if r.closed || r.reach == plan.ReachNothing {
		return
	}
	step := r.planner.Update
	if r.commands[true] > 0 {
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

// tidyGit lets git's stand-in undo what it left in the index when it was killed.
func (r *nativeRun) tidyGit() {
	r.mu.Lock()
	needed := r.shimmed
	r.mu.Unlock()
	if !needed {
		return
	}
	process, err := r.spawn(context.Background(), Command{Argv: []string{"git", "version"}, Dir: "/", Git: true}, [3]*os.File{})
	if err != nil {
		return
	}
	_, _ = process.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commands[true]--
}

// exited returns the notes for a command that has just ended.
func (r *nativeRun) exited(git bool) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commands[git]--
	if !r.closed && r.jail.Gone() {
		r.notes = append(r.notes, "The sandbox stopped, and all its processes with it; the machine may be out of memory. The next command starts it again.")
	}
	r.checkLocked()
	notes := append(r.notes, r.relay.Blocked()...)
	r.notes = nil
	return notes
}

func (r *nativeRun) close() {
	r.policy.announce(&r.mu, &r.notes, func() bool {
		r.closeLocked()
		return false
	})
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
