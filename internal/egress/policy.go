// Package egress is a sandbox's only way out: a resolver, a proxy and a relay
// that listen inside its network namespace and connect outside by permission.
package egress

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"polycode/internal/netguard"
)

// Policy says what a sandbox may reach. The zero value allows nothing.
type Policy struct {
	// AllowHosts holds entries that pass CheckEntry. They reach public addresses only.
	AllowHosts []string
	// Private holds the user's own entries. One with a port may be a private address.
	Private []string
	// All allows every public host.
	All bool
	// Ports are served on the host's loopback from the same ports in the sandbox.
	Ports []int
	// Ask decides about any other public host, one call at a time. Nil refuses.
	Ask   func(ctx context.Context, host string) bool
	Guard netguard.Guard
}

// presets names the hosts that each ecosystem's package manager downloads from.
var presets = [...]struct{ names, hosts string }{
	{"npm node", "registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com nodejs.org npm.jsr.io jsr.io"},
	{"pypi python", "pypi.org files.pythonhosted.org"},
	{"go", "proxy.golang.org sum.golang.org storage.googleapis.com vuln.go.dev"},
	{"crates rust cargo", "crates.io index.crates.io static.crates.io static.rust-lang.org"},
	{"maven java gradle", "repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org services.gradle.org downloads.gradle.org maven.google.com dl.google.com"},
	{"rubygems ruby", "rubygems.org index.rubygems.org"},
	{"nuget dotnet", "api.nuget.org globalcdn.nuget.org"},
	{"packagist php", "packagist.org repo.packagist.org"},
	{"github", "github.com api.github.com codeload.github.com raw.githubusercontent.com objects.githubusercontent.com release-assets.githubusercontent.com"},
}

// presetOf returns the preset that holds host, or "".
func presetOf(host string) string {
	for _, p := range presets {
		if slices.Contains(strings.Fields(p.hosts), host) {
			return strings.Fields(p.names)[0]
		}
	}
	return ""
}

// rule allows a host, or every name under a domain.
type rule struct {
	host    string
	under   bool
	port    uint16 // 0 for any
	private bool
}

func (r rule) covers(host string) bool {
	if r.under {
		return strings.HasSuffix(host, "."+r.host)
	}
	return host == r.host
}

// CheckEntry says what is wrong with an entry of sandbox.allowHosts: a preset,
// or a name, *.domain or address with an optional port.
func CheckEntry(entry string) error {
	_, err := parseEntry(entry)
	return err
}

func parseEntry(entry string) (rules []rule, err error) {
	var presetNames []string
	for _, p := range presets {
		names := strings.Fields(p.names)
		if slices.Contains(names, strings.ToLower(entry)) {
			for host := range strings.FieldsSeq(p.hosts) {
				rules = append(rules, rule{host: host})
			}
			return rules, nil
		}
		presetNames = append(presetNames, names[0])
	}
	bad := func(format string, args ...any) ([]rule, error) {
		return nil, fmt.Errorf("%.80q: %s", entry, fmt.Sprintf(format, args...))
	}
	if strings.Contains(entry, "@") {
		return nil, fmt.Errorf("an entry holds a user name or password; give only the host")
	}
	if strings.Contains(entry, "/") {
		return bad("give a host such as example.com or example.com:8443, with no scheme, path or range")
	}
	r := rule{host: entry}
	if host, port, err := net.SplitHostPort(entry); err == nil {
		n, err := strconv.ParseUint(port, 10, 16)
		if err != nil || n == 0 {
			return bad("the port must be a number from 1 to 65535")
		}
		r.host, r.port = host, uint16(n)
	}
	if r.host == "*" {
		return bad("set sandbox.network to true to allow all public hosts")
	}
	r.host, r.under = strings.CutPrefix(r.host, "*.")
	if r.host, err = netguard.Canonical(r.host); err != nil {
		return bad("not a host name, *.domain or address")
	}
	_, literal := netguard.ParseHost(r.host)
	dotted := strings.Contains(r.host, ".")
	switch err := (netguard.Guard{AllowPrivate: r.port != 0}).CheckName(r.host); {
	case r.under && (literal || !dotted && r.port == 0):
		return bad("a wildcard needs a domain, such as *.example.com")
	case err == nil:
		return []rule{r}, nil
	case netguard.Guard{AllowPrivate: true}.CheckName(r.host) != nil:
		return bad("a cloud metadata service cannot be allowed")
	case !literal && !dotted && r.host != "localhost":
		return bad("not a preset (%s); a private host needs a port", strings.Join(presetNames, ", "))
	default:
		return bad("a private host needs a port, such as %s", net.JoinHostPort(r.host, "5432"))
	}
}

func (p Policy) rules() ([]rule, error) {
	var all []rule
	for i, entry := range slices.Concat(p.Private, p.AllowHosts) {
		rules, err := parseEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("sandbox.allowHosts: %w", err)
		}
		for _, r := range rules {
			r.private = i < len(p.Private) && r.port != 0
			all = append(all, r)
		}
	}
	return all, nil
}
