// Package plan says what confined commands may see and change, in terms that
// every backend can enforce, and quarantines what none can prevent.
package plan

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"time"

	"polycode/internal/workspace"
)

// Access is what commands get at a path and below it.
type Access uint8

// The kinds of access.
const (
	Hidden   Access = iota // a file cannot be opened; a folder is empty, bar deeper rules, and read-only
	Sealed                 // a hidden file that git tracks: unreadable, with the Size, Time and Mode that git expects
	Replaced               // a read-only file that holds Content
	ReadOnly               // the host's
	Writable               // the host's
	Frozen                 // visible by an outer rule, and now read-only
	Pinned                 // as an outer rule has it, but it cannot be renamed or removed; may be a link
	Scratch                // an empty writable folder that ends with the sandbox
	Cache                  // a writable folder of the project's own, which starts as the host's if Seeded
	Link                   // a symbolic link to Content, on the way to a visible path
)

// Rule gives the access to one path. A deeper rule overrides it.
type Rule struct {
	Path    string // absolute; no parent is a link
	Access  Access
	Dir     bool
	Inode   uint64 // differs after a save by rename, which undoes a mount
	Content []byte
	Mode    fs.FileMode // Sealed and Replaced: 0o100 for a program, else 0
	Size    int64       // Sealed
	Time    time.Time   // Sealed: as git expects. Else it tells a file from a later one that got its inode
	Name    string      // Cache: a name for its folder under the project's cache folder
	Seeded  bool        // Cache: commands may read what the host has at Path
}

// Options are the parts of a sandbox's policy that concern files.
type Options struct {
	Workspace   *workspace.Workspace
	ReadOnly    bool
	Read, Write []string
	Private     []string
	// Host adds the host's system folders and toolchains. A container has its own.
	Host bool
	// GitFolder is where the backend shows Protection.GitFiles to commands.
	GitFolder string
}

// Protection narrows the base rules. Callers must not change it.
type Protection struct {
	// Rules is for a command line that does not run git, and GitRules for one
	// that does. Both are sorted, parents first.
	Rules, GitRules []Rule
	// GitFiles, by name, hold the user's git identity and settings, and keep
	// git from staging what is hidden.
	GitFiles map[string][]byte
	// GitShim, if set, is a script that makes git refuse at once what would
	// replace a hidden or read-only file. Show it as git in ShimFolder, first on PATH.
	GitShim []byte
}

// ShimFolder is the folder for Protection.GitShim, inside Options.GitFolder.
const ShimFolder = "bin"

// Reach is the most that the sandbox's processes could write since the last
// update. What changed beyond it is the user's doing.
type Reach uint8

// The reaches. The zero value trusts nothing.
const (
	ReachGit     Reach = iota // a process of a command line that runs git was alive
	ReachFiles                // only other processes were
	ReachNothing              // none was
)

// Planner plans for one run of one sandbox. It is not safe for concurrent use.
type Planner struct {
	// Base lists all that is visible, parents first. It does not change.
	Base []Rule
	// Home is the real path of the commands' home folder.
	Home string
	// Env leads git to the GitFiles.
	Env []string

	options    Options
	root       string
	secrets    []string          // paths outside the project to hide whenever they exist
	allSecrets func() []string   // those and root's, once listed
	written    []string          // the real paths of Options.Write
	foreign    map[socketID]bool // the project's sockets, and whether they are the host's
	git        gitGuard
	masks      *workspace.Masks
	masked     maskRules
	current    *Protection
}

// New looks at the host. It creates nothing, and does not scan the project.
func New(o Options) (*Planner, error) {
	p := &Planner{options: o, root: o.Workspace.Root(), Env: []string{"GIT_CONFIG_SYSTEM=" + o.GitFolder + "/" + configFile}}
	home, err := os.UserHomeDir()
	if err != nil {
		home = "/home/user"
	}
	p.Home, _ = Trace(home)
	p.git = newGitGuard(p)
	return p, p.planBase(home)
}

// Before is Update for the moment before a command starts. It also takes a
// repository that commands made at the top of the project under protection.
func (p *Planner) Before(ctx context.Context, reach Reach) (*Protection, []string, error) {
	return p.update(ctx, reach, starting)
}

// During is Update for while git runs. It leaves a rebase's plan alone.
func (p *Planner) During(ctx context.Context, reach Reach) (*Protection, []string, error) {
	return p.update(ctx, reach, running)
}

// Update quarantines what commands left for git to run, with a note for each,
// and returns the protection that is needed now: the same pointer while that
// has not changed. Call it after each command, from time to time while
// background processes live, and after the last has ended.
func (p *Planner) Update(ctx context.Context, reach Reach) (*Protection, []string, error) {
	return p.update(ctx, reach, ended)
}

// moment places an update in the life of a command.
type moment uint8

const (
	ended moment = iota
	starting
	running
)

func (p *Planner) update(ctx context.Context, reach Reach, when moment) (*Protection, []string, error) {
	masks, err := p.options.Workspace.Masks(ctx)
	if err != nil {
		// A command that breaks the scan must not escape the quarantine.
		return nil, p.git.survey(p.masks, reach, when).notes, err
	}
	if masks != p.masks {
		p.masks, p.masked = masks, p.planMasks(masks)
	}
	git := p.git.survey(masks, reach, when)
	if git.err != nil {
		return nil, git.notes, git.err
	}
	common := slices.Concat(p.masked.rules, p.exceptions(), p.hostSecrets(), p.hostSockets(git.reach), git.rules)
	now := &Protection{
		Rules:    p.narrow(slices.Concat(common, git.history, p.settings())),
		GitRules: p.narrow(common),
		GitFiles: p.masked.gitFiles,
	}
	now.GitShim = p.gitShim(now.GitRules)
	if !reflect.DeepEqual(now, p.current) {
		p.current = now
	}
	return p.current, git.notes, nil
}

// narrow sorts rules, keeps the strictest for each path, and drops those that
// would change nothing or would show what an outer rule hides.
func (p *Planner) narrow(rules []Rule) []Rule {
	slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Access, b.Access)) })
	rules = slices.CompactFunc(rules, func(a, b Rule) bool { return a.Path == b.Path })
	access := accessOf(p.Base)
	return slices.DeleteFunc(rules, func(r Rule) bool {
		outer := access.at(r.Path)
		switch r.Access {
		case Frozen, Pinned:
			if outer != Writable {
				return true
			}
		case Hidden, Replaced:
			if outer != Writable && outer != ReadOnly && outer != Frozen {
				return true
			}
		}
		if r.Access != Pinned {
			access[r.Path] = r.Access
		}
		return false
	})
}
