package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"polycode/internal/gate"
	"polycode/internal/jsonc"
	"polycode/internal/sandbox"
)

// Merge lays a project's settings over the user's. The notices say what was skipped.
func Merge(user Config, p *Project) (merged Config, notices []string, err error) {
	// Deny rules that cannot be read must not be taken for absent.
	if err := p.faults[ProjectFile]; err != nil {
		return Config{}, nil, fmt.Errorf("%w; %s must be a readable file inside the project, or be moved away", err, ProjectFile)
	}
	for _, name := range slices.Sorted(maps.Keys(p.faults)) {
		notices = append(notices, fmt.Sprintf("skipped %s: %v", name, p.faults[name]))
	}
	pending := p.Pending()
	data, there := p.files[ProjectFile]
	_, trusted := p.Trusted(ProjectFile)
	merged = user
	switch {
	case there && trusted:
		own, forbidden, err := p.Settings()
		if err != nil {
			return Config{}, nil, err
		}
		if len(forbidden) > 0 {
			notices = append(notices, fmt.Sprintf("%s cannot set %s; that belongs in your own %s", ProjectFile, strings.Join(forbidden, ", "), UserFile))
		}
		merged = user.with(own)
	case there:
		var limits tightening
		if _, err := jsonc.DecodeKnown(ProjectFile, data, &limits); err != nil {
			return Config{}, nil, err
		}
		merged = user.with(limits.over(user))
		if own, _, err := parse(ProjectFile, data); err != nil {
			notices = append(notices, err.Error())
		} else if own.Schema = ""; reflect.DeepEqual(own, limits.over(user)) {
			pending = slices.DeleteFunc(pending, func(name string) bool { return name == ProjectFile })
		}
	}
	if len(pending) > 0 {
		names := strings.Replace(strings.Join(pending, ", "), EnvFile, "the provider keys in "+EnvFile, 1)
		notices = append(notices, "not trusted, so skipped except where it tightens policy: "+names+"; review it with poly trust")
	}
	return merged, notices, nil
}

// tightening is the part of a project's settings that counts before trust.
type tightening struct {
	Mode        gate.Mode `json:"mode"`
	Permissions struct {
		Deny []gate.Rule `json:"deny"`
	} `json:"permissions"`
	Sandbox struct {
		Kind sandbox.Kind `json:"kind"`
	} `json:"sandbox"`
}

func (t tightening) over(user Config) Config {
	c := Config{Permissions: Permissions{Deny: t.Permissions.Deny}}
	// With no mode chosen, a host may start in plan: only plan is sure to loosen nothing.
	if t.Mode != "" && !cmp.Or(user.Mode, gate.Plan).Stricter(t.Mode) {
		c.Mode = t.Mode
	}
	if user.Sandbox.Kind == sandbox.Local && (t.Sandbox.Kind == sandbox.Native || t.Sandbox.Kind == sandbox.Docker) {
		c.Sandbox.Kind = t.Sandbox.Kind
	}
	return c
}

// Settings returns what trust in ProjectFile would apply, and the keys that no project may set.
func (p *Project) Settings() (c Config, forbidden []string, err error) {
	c, doc, err := parse(ProjectFile, p.files[ProjectFile])
	if err != nil {
		return Config{}, nil, err
	}
	for _, key := range []string{"providers", "profile", "mcp", "hosted"} {
		if doc.Root.Find("/"+key) != nil {
			forbidden = append(forbidden, key)
		}
	}
	c.Providers, c.Profile, c.MCP, c.Hosted = Providers{}, "", MCP{}, Hosted{}
	if c.Mode == gate.Yolo {
		c.Mode, forbidden = "", append(forbidden, "the mode yolo")
	}
	if c.Sandbox.Kind == sandbox.Local {
		c.Sandbox.Kind, forbidden = "", append(forbidden, "the sandbox local")
	}
	return c, forbidden, nil
}

// with returns c under the keys that a project may set: lists add up, and other values replace.
func (c Config) with(top Config) Config {
	c.Model, c.Effort, c.Mode = cmp.Or(top.Model, c.Model), cmp.Or(top.Effort, c.Effort), cmp.Or(top.Mode, c.Mode)
	c.Tiers = Tiers{cmp.Or(top.Tiers.Cheap, c.Tiers.Cheap), cmp.Or(top.Tiers.Strong, c.Tiers.Strong), cmp.Or(top.Tiers.Long, c.Tiers.Long)}
	c.Permissions = Permissions{slices.Concat(c.Permissions.Allow, top.Permissions.Allow), slices.Concat(c.Permissions.Deny, top.Permissions.Deny)}
	c.StatusLine = cmp.Or(top.StatusLine, c.StatusLine)
	low, high := c.Sandbox, top.Sandbox
	c.Sandbox = Sandbox{
		Kind: cmp.Or(high.Kind, low.Kind), Image: cmp.Or(high.Image, low.Image), Memory: cmp.Or(high.Memory, low.Memory),
		Network: high.Network || low.Network, AllowHosts: slices.Concat(low.AllowHosts, high.AllowHosts),
		Ports: slices.Concat(low.Ports, high.Ports), Read: slices.Concat(low.Read, high.Read), Write: slices.Concat(low.Write, high.Write),
		Env: slices.Concat(low.Env, high.Env), Expose: slices.Concat(low.Expose, high.Expose),
	}
	hooks := map[string][]Hook{}
	for _, name := range HookEvents {
		if both := slices.Concat(c.Hooks[name], top.Hooks[name]); len(both) > 0 {
			hooks[name] = both
		}
	}
	c.Hooks = hooks
	return c
}
