// Package mcpconfig reads and validates the JSON files that configure MCP
// servers. It reports every finding with its place and its fix, and never
// quotes a secret.
//
// It judges what a file says, not what a program does once it runs: a server
// that passes still needs a sandbox.
package mcpconfig

import (
	"context"
	"fmt"
	"net/netip"
)

// Policy selects a set of rules. The zero value is the stricter one.
type Policy int

const (
	// Strict is for configs that arrive over an API: a closed schema, tight
	// bounds, and a short list of commands.
	Strict Policy = iota
	// Local is for files on the user's disk, as other clients write them.
	Local
)

// ParsePolicy accepts "local" and "strict".
func ParsePolicy(name string) (Policy, error) {
	switch name {
	case "strict":
		return Strict, nil
	case "local":
		return Local, nil
	}
	return Strict, fmt.Errorf("unknown policy %q; use local or strict", name)
}

// The largest inputs, in bytes.
const (
	MaxStrictSize = 64 << 10
	MaxLocalSize  = 4 << 20
)

// bounds are a policy's limits. Values are counted in characters.
type bounds struct{ size, servers, args, value, headers, name int }

func (p Policy) bounds() bounds {
	if p == Local {
		return bounds{size: MaxLocalSize, servers: 10_000, args: 4096, value: 128 << 10, headers: 256, name: 128}
	}
	return bounds{size: MaxStrictSize, servers: 32, args: 64, value: 4096, headers: 16, name: 64}
}

// Resolver looks names up. *net.Resolver is one.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Options tunes Check. The zero value is the strict policy with the system's resolver.
type Options struct {
	Policy Policy
	// Offline skips name resolution, and nothing else.
	Offline  bool
	Resolver Resolver
	// ReservedNames are the server names that Strict refuses, in any case.
	// Nil means "trinity" and "polycode".
	ReservedNames []string
	// Protected names more variables that no entry may refer to.
	Protected func(variable string) bool
	// AllowLaunchers turns off RuleRegistryLauncher.
	AllowLaunchers bool
}

// Check validates a config.
func Check(ctx context.Context, data []byte, o Options) Report {
	c := newChecker(o)
	if root, ok := c.parse(data); ok {
		c.readRoot(root)
	}
	for _, e := range c.entries {
		e.check()
	}
	c.resolveHosts(ctx)
	return c.report()
}

// CheckExpanded judges a server that Expand returned, offline and by the local
// policy, since a variable can hold a flag or an address that the file does
// not show. The findings have no place.
func CheckExpanded(s Server, allowLaunchers bool) []Finding {
	c := newChecker(Options{Policy: Local, Offline: true, AllowLaunchers: allowLaunchers})
	c.expanded = true
	c.entryOf(s).check()
	findings := make([]Finding, len(c.found))
	for i, f := range c.found {
		findings[i] = f.Finding
	}
	return findings
}

// checker is the state of one Check.
type checker struct {
	Options
	limit    bounds
	expanded bool // values are final: they hold secrets, and no references
	source   []byte
	entries  []*entry
	found    []placed
}

func newChecker(o Options) *checker { return &checker{Options: o, limit: o.Policy.bounds()} }

func (c *checker) strict() bool { return c.Policy != Local }

// lenience is the severity of what only Strict refuses.
func (c *checker) lenience() Severity {
	if c.strict() {
		return Error
	}
	return Warning
}
