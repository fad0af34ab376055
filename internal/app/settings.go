package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"polycode/internal/config"
	"polycode/internal/egress"
	"polycode/internal/gate"
	"polycode/internal/sandbox"
	"polycode/internal/workspace"
)

// Config returns the user's settings under the project's and the flags.
// Sandbox.Kind is always set, and Mode only if someone chose one.
func (a *App) Config() config.Config {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.config
}

// Project returns the project's configuration files as last read, or nil.
func (a *App) Project() *config.Project {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.project
}

// Notices returns what to tell the user at the start, a line each.
func (a *App) Notices() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.notices
}

// Reload reads the project's files and approvals again. The settings in force do not change.
func (a *App) Reload() error {
	project, err := config.ReadProject(a.root, a.stateDir(), a.keyVariables)
	if err != nil {
		return err
	}
	a.Redactor.Learn(slices.Collect(maps.Values(project.Dotenv()))...)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.project = project
	return nil
}

// configure works out the settings in force.
func (a *App) configure() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	c, notices, err := config.Merge(a.user, a.project)
	if err != nil {
		return err
	}
	o, usual := a.options, sandbox.Native
	if runtime.GOOS == "windows" {
		usual = sandbox.Docker
	}
	c.Mode, c.Effort = cmp.Or(o.Mode, c.Mode), cmp.Or(o.Effort, c.Effort)
	c.Sandbox.Kind = cmp.Or(o.Sandbox, c.Sandbox.Kind, usual)
	if c.Profile == config.Company {
		if o.Sandbox != "" && o.Sandbox != sandbox.Docker {
			return errors.New(`the profile "company" forces the docker sandbox; leave out --sandbox`)
		}
		c.Sandbox.Kind = sandbox.Docker
	}
	if err := checkMode(c, c.Mode); err != nil {
		return err
	}
	c.Permissions.Deny = gate.Respell(c.Permissions.Deny, a.root)
	if err := a.Workspace.Configure(a.protections(c)); err != nil {
		return err
	}
	a.config, a.notices = c, notices
	return nil
}

func (a *App) protections(c config.Config) workspace.Options {
	return workspace.Options{DenyRead: gate.ReadGlobs(c.Permissions.Deny), Expose: c.Sandbox.Expose, Private: a.ownFolders(), State: a.Dirs.ProjectState}
}

func (a *App) ownFolders() []string { return []string{a.Dirs.Config, a.Dirs.State, a.Dirs.Cache} }

func checkMode(c config.Config, mode gate.Mode) error {
	if c.Profile == config.Company && mode == gate.Yolo {
		return errors.New(`the profile "company" forbids the mode yolo; use auto`)
	}
	return nil
}

// UseSandbox chooses the backend of later conversations.
func (a *App) UseSandbox(kind sandbox.Kind) error {
	choose := func(kind sandbox.Kind) (before sandbox.Kind) {
		a.mu.Lock()
		defer a.mu.Unlock()
		before, a.options.Sandbox = a.options.Sandbox, kind
		return before
	}
	before := choose(kind)
	err := a.configure()
	if err != nil {
		choose(before)
	}
	return err
}

// Policy returns what commands may reach. It asks about no host and notifies nobody.
func (a *App) Policy() sandbox.Policy {
	c := a.Config().Sandbox
	// A damaged file grants nothing; starting a conversation reports it.
	grants, _ := config.GrantsFile(a.stateDir()).Load()
	p := sandbox.Policy{
		Workspace: a.Workspace, Read: c.Read, Write: c.Write, Env: c.Env, Image: c.Image, Memory: c.Memory,
		CacheDir: a.Dirs.ProjectCache(a.root), Private: a.ownFolders(), Secret: a.isKeyVariable,
		Net: egress.Policy{AllowHosts: slices.Concat(c.AllowHosts, grants.Hosts), Private: a.user.Sandbox.AllowHosts, All: c.Network},
	}
	if !a.options.Hosted {
		p.Net.Ports = c.Ports
	}
	return p
}

// Settings describes the settings in force and each provider's key, never its value.
func (a *App) Settings(ctx context.Context) string {
	var b strings.Builder
	row := func(name, value string) { fmt.Fprintf(&b, "%-19s %s\n", name, value) }
	c := a.Config()
	file := filepath.Join(a.Dirs.Config, config.UserFile)
	if _, err := os.Stat(file); err != nil {
		file += " (not there)"
	}
	row("Config", file)
	row("Project", a.root)
	row("Saved approvals", config.GrantsFile(a.stateDir()).Path)
	row("Sandbox", string(c.Sandbox.Kind))
	row("Allow", cmp.Or(strings.Join(gate.Texts(c.Permissions.Allow), ", "), "no rules"))
	row("Deny", cmp.Or(strings.Join(slices.Compact(gate.Texts(c.Permissions.Deny)), ", "), "no rules"))
	backend, location := a.Keys.Backend(ctx)
	row("Key backend", backend+": "+location)
	b.WriteString("\n")
	for _, status := range a.Providers.Statuses(ctx) {
		switch {
		case status.HasKey:
			row(status.ID, "key from "+status.Source)
		case status.Err != nil:
			row(status.ID, status.Err.Error())
		case status.Keyless:
			row(status.ID, "no key needed")
		default:
			row(status.ID, "no key")
		}
	}
	return strings.TrimSpace(b.String())
}
