package sandbox

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"polycode/internal/sandbox/docker"
	"polycode/internal/sandbox/plan"
)

// dockerRun is one container and the protection that it was given. Its
// dockerBox's lock guards it.
type dockerRun struct {
	planner  *plan.Planner
	enforced *plan.Protection
	env      []string
	main     *docker.Container
	// git is the main container's view with .git writable. Without capabilities,
	// only another container can have other mounts.
	git      *docker.Container
	commands map[*dockerProcess]bool // that have not exited
	stop     func()                  // ends the checks
	ended    string                  // why, as a note
}

// reach assumes that some process is always alive, and that it can get at all
// that any container of the run has mounted.
func (r *dockerRun) reach() plan.Reach {
	switch {
	case r.git != nil:
		return plan.ReachGit
	case r.main != nil:
		return plan.ReachFiles
	}
	return plan.ReachNothing
}

// died reports whether the container has stopped, after a failure that suggests so.
func (r *dockerRun) died() bool { return r.main != nil && r.main.Died() }

// replan quarantines, and returns the protection that is needed now.
func (d *dockerBox) replan(ctx context.Context, starting bool) (*plan.Protection, error) {
	r := d.run
	step := r.planner.Update
	if starting {
		step = r.planner.Before
	}
	for p := range r.commands {
		if p.git && r.ended == "" {
			step = r.planner.During
		}
	}
	now, notes, err := step(ctx, r.reach())
	d.notes = append(d.notes, notes...)
	return now, err
}

// container returns the container for a command, with the protection up to date.
func (d *dockerBox) container(ctx context.Context, git bool) (*docker.Container, error) {
	if d.closed {
		return nil, ErrClosed
	}
	if err := d.connect(ctx); err != nil {
		return nil, err
	}
	// Each start is followed by another plan: a path may have moved meanwhile.
	const maxSteps = 10
	for range maxSteps {
		if d.run == nil {
			if err := d.begin(); err != nil {
				return nil, err
			}
		}
		r := d.run
		now, err := d.replan(ctx, true)
		if err != nil {
			return nil, err
		}
		needsGit := git && r.main != nil && r.main.Git && !reflect.DeepEqual(now.Rules, now.GitRules)
		switch {
		case r.main == nil:
			r.enforced = now
			if r.main, err = d.launch(ctx, d.spec(now.Rules), nil); r.main != nil {
				d.bash.Store(r.main.Bash)
			}
		case r.main.Stopped() || r.git != nil && r.git.Stopped():
			d.end(stoppedNote)
		case now != r.enforced:
			d.replace(now)
		case !needsGit:
			return r.main, nil
		case r.git == nil:
			go r.main.WatchGit()
			r.git, err = d.launch(ctx, d.spec(now.GitRules), r.main)
		default:
			return r.git, nil
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("protected files keep changing while the container starts; stop what writes them, and try again")
}

const stoppedNote = "The sandbox's container stopped, and all its processes with it. The next command starts a new one, with an empty /tmp."

// begin makes a run that has no container yet.
func (d *dockerBox) begin() error {
	p := d.policy
	planner, err := p.planner(Docker, docker.Private)
	if err != nil {
		return err
	}
	r := &dockerRun{planner: planner, env: p.containerEnv(planner.Env), commands: map[*dockerProcess]bool{}}
	r.stop = patrol(p.Workspace, func() {
		p.announce(&d.mu, &d.notes, func() bool {
			if d.run == r {
				d.check()
			}
			return len(r.commands) > 0
		})
	})
	d.run = r
	return nil
}

// check ends a container whose protection is out of date. A command that is
// running may finish first if it could itself have made the change, as a
// checkout or a package manager does.
func (d *dockerBox) check() {
	r := d.run
	if r.main == nil {
		return
	}
	now, err := d.replan(context.Background(), false)
	switch {
	case err != nil:
		d.end("The sandbox ended all its processes: " + err.Error() + ".")
	case r.main.Stopped():
		d.end(stoppedNote)
	case now != r.enforced && (len(r.commands) == 0 || uncovered(r.enforced.GitRules, now.GitRules)):
		d.replace(now)
	}
}

// uncovered reports whether a file was saved over its mount, which undoes the
// mount and which only the user can do.
func uncovered(old, now []plan.Rule) bool {
	return slices.ContainsFunc(old, func(r plan.Rule) bool {
		i, found := findRule(now, r.Path)
		return found && r.Access != plan.Pinned && r.Access != plan.Writable && (now[i].Inode != r.Inode || !now[i].Time.Equal(r.Time))
	})
}

func findRule(rules []plan.Rule, path string) (int, bool) {
	return slices.BinarySearchFunc(rules, path, func(r plan.Rule, path string) int { return strings.Compare(r.Path, path) })
}

// firstChange returns the path of a rule that differs between two lists.
func firstChange(old, now []plan.Rule) string {
	for _, lists := range [][2][]plan.Rule{{now, old}, {old, now}} {
		for _, r := range slices.Backward(lists[0]) { // a file before the folders that hold it
			if i, found := findRule(lists[1], r.Path); !found || !reflect.DeepEqual(r, lists[1][i]) {
				return r.Path
			}
		}
	}
	return ""
}

// replace ends the container, and says which jobs are lost with it.
func (d *dockerBox) replace(now *plan.Protection) {
	r := d.run
	if !r.main.Used() && (r.git == nil || !r.git.Used()) {
		d.end("")
		return
	}
	note := "The sandbox's container is replaced, with an empty /tmp, because the protected files changed"
	if rel, err := filepath.Rel(d.policy.Workspace.Root(), firstChange(r.enforced.Rules, now.Rules)); err == nil {
		note += fmt.Sprintf(" (%q)", rel)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	const maxJobs = 8
	if jobs, err := r.main.Freeze(ctx); err != nil {
		note += ". Any jobs ended with it"
	} else if len(jobs) > 0 {
		note += fmt.Sprintf(". Jobs lost with it (%d), to start again if they are needed: %.80q", len(jobs), jobs[:min(len(jobs), maxJobs)])
	}
	d.end(note + ".")
}

// end removes the containers, and then quarantines what they left.
func (d *dockerBox) end(note string) {
	r := d.run
	if r == nil {
		return
	}
	r.stop()
	if note != "" {
		d.notes = append(d.notes, note)
	}
	if r.ended = note; note == "" {
		r.ended = "The sandbox was stopped."
	}
	if r.main != nil {
		r.main.Close() // which ends the other's processes too
		if r.git != nil {
			r.git.Close()
		}
		if _, err := d.replan(context.Background(), false); err != nil {
			d.notes = append(d.notes, err.Error())
		}
	}
	d.run = nil
}
