// Package sandbox starts every process that poly runs, and owns the
// environment that those processes get.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"polycode/internal/egress"
	"polycode/internal/sandbox/plan"
	"polycode/internal/workspace"
)

// Kind names a backend.
type Kind string

// The backends.
const (
	Native Kind = "native"
	Docker Kind = "docker"
	Local  Kind = "local"
)

// ParseKind checks the value of --sandbox or sandbox.kind.
func ParseKind(name string) (Kind, error) {
	switch kind := Kind(name); kind {
	case Native, Docker, Local:
		return kind, nil
	}
	return "", fmt.Errorf("unknown sandbox %q; use native, docker or local", name)
}

// Policy says what commands may reach.
type Policy struct {
	Workspace *workspace.Workspace
	ReadOnly  bool     // the project too
	Read      []string // more paths: absolute, from ~, or from the project's root
	Write     []string
	Env       []string               // NAME keeps a variable that would be stripped; NAME=value sets one
	CacheDir  string                 // the project's own, persistent; without it no cache outlives the sandbox
	Private   []string               // poly's own folders: never visible unless under Read
	Secret    func(name string) bool // more variables to strip
	Net       egress.Policy
	Image     string
	Memory    string
	Notify    func(message string) // for the user, about what happens between commands
}

func (p Policy) notify(messages ...string) {
	for _, message := range messages {
		if p.Notify != nil {
			p.Notify(message)
		}
	}
}

// announce runs step under mu, and then tells the user of the notes that it
// added, unless it reports that a running command's Exit will bring them.
func (p Policy) announce(mu *sync.Mutex, notes *[]string, step func() (awaited bool)) {
	mu.Lock()
	before := len(*notes)
	var unseen []string
	if !step() {
		unseen = slices.Clone((*notes)[before:])
	}
	mu.Unlock()
	p.notify(unseen...)
}

// planner plans for one run of a backend that shows git's files in gitFolder.
func (p Policy) planner(kind Kind, gitFolder string) (*plan.Planner, error) {
	return plan.New(plan.Options{
		Workspace: p.Workspace, ReadOnly: p.ReadOnly, Read: p.Read, Write: p.Write, Private: p.Private, Host: kind != Docker, GitFolder: gitFolder,
	})
}

// Sandbox runs one conversation's commands. It is safe for concurrent use.
type Sandbox interface {
	// Ready starts the sandbox if need be. The error gives cause and remedy.
	Ready(ctx context.Context) error
	// Start implies Ready. The context bounds only the start.
	Start(ctx context.Context, c Command) (Process, error)
	// Shell returns the arguments that run a command line: bash, else sh.
	Shell(line string) []string
	// Rest ends every process; the next Start begins anew.
	Rest()
	// Close ends every process for good.
	Close() error
}

// Command is a program to run. Its streams are always pipes, so it never holds
// the user's terminal or files.
type Command struct {
	Argv   []string
	Dir    string    // default: the workspace's start folder
	Env    []string  // added to the stripped environment
	Stdin  io.Reader // nil: empty
	Stdout io.Writer // the same writer as Stderr: one pipe
	Stderr io.Writer
	Git    bool // the command line itself runs git, so .git is writable
}

// resolve checks the command and makes its folder absolute.
func (c Command) resolve(base string) (Command, error) {
	if len(c.Argv) == 0 {
		return c, errors.New("there is no command to run")
	}
	if !filepath.IsAbs(c.Dir) {
		c.Dir = filepath.Join(base, c.Dir)
	}
	return c, nil
}

// Process is a started command.
type Process interface {
	// Wait returns when the command itself has exited and what it wrote is
	// copied, even if background children hold its pipes. No write reaches
	// Stdout or Stderr afterwards.
	Wait() (Exit, error)
	// Kill ends the command and every descendant, also after Wait.
	Kill()
}

// Exit is how a command ended.
type Exit struct {
	Code  int      // 128 plus the signal, if one ended it
	Notes []string // what was blocked or quarantined, and the setting that allows it
}

// ErrClosed is the error of a sandbox after Close.
var ErrClosed = errors.New("the sandbox is closed")

// backends is filled by each backend's own file. Opening starts nothing.
var backends = map[Kind]func(Policy) (Sandbox, error){}

// helpers is filled likewise. Each returns at once unless this process was
// re-executed to be that helper.
var helpers []func()

// Init must be the first call of main and TestMain. In a process that was
// re-executed as a sandbox's helper it never returns.
func Init() {
	for _, helper := range helpers {
		helper()
	}
}

// Open returns a sandbox that starts on first use.
func Open(kind Kind, p Policy) (Sandbox, error) {
	if _, err := ParseKind(string(kind)); err != nil {
		return nil, err
	}
	open, ok := backends[kind]
	if !ok {
		return nil, fmt.Errorf("there is no %s sandbox on %s; use --sandbox docker, or --sandbox local to run commands unconfined", kind, runtime.GOOS)
	}
	return open(p)
}

// Run starts a command and waits for it. If ctx ends first, it kills the
// command and returns ctx's error beside the Exit.
func Run(ctx context.Context, s Sandbox, c Command) (Exit, error) {
	process, err := s.Start(ctx, c)
	if err != nil {
		return Exit{}, err
	}
	return await(ctx, process)
}

func await(ctx context.Context, process Process) (Exit, error) {
	stop := context.AfterFunc(ctx, process.Kill)
	exit, err := process.Wait()
	if !stop() {
		process.Kill() // the descendants are gone before Run returns
		return exit, ctx.Err()
	}
	return exit, err
}
