// Package seatbelt writes a plan as a profile for macOS's sandbox-exec.
package seatbelt

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"polycode/internal/sandbox/plan"
)

//go:embed base.sb
var base string

// The last rule that matches decides, but only among rules that spell an
// operation alike. So every grant and denial uses these lists.
const (
	reading = "file-read-data file-read-xattr"
	writing = "file-write* file-link file-clone"
	// A Unix socket is a way out, so it goes with writing.
	sockets = "network-bind network-inbound network-outbound"
)

// Profile says what one command may reach. The zero value allows no file and no address.
type Profile struct {
	// Rules are applied in order. Seatbelt cannot put one file in another's
	// place, so a rule that would is a denial.
	Rules []plan.Rule
	// Unborn are files that may be created, but not read.
	Unborn []string
	// Loopback allows this machine's TCP ports but for Closed. Open ones are allowed in any case.
	Loopback     bool
	Closed, Open []uint16
	// Certificates allows the system's verifier, which can reach the network itself.
	Certificates bool
}

// Arguments returns those of sandbox-exec, up to the command. Paths are
// parameters, so none is ever read as part of the profile.
func (p Profile) Arguments() (args []string) {
	var text strings.Builder
	text.WriteString(base)
	param := func(path string) string {
		name := "P" + strconv.Itoa(len(args)/2)
		args = append(args, "-D", name+"="+path)
		return `(param "` + name + `")`
	}
	rule := func(verb, operations, filter string) { fmt.Fprintf(&text, "(%s %s %s)\n", verb, operations, filter) }
	for _, r := range p.Rules {
		if r.Access == plan.Link {
			continue
		}
		path := param(r.Path)
		below := "(subpath " + path + ")"
		switch r.Access {
		case plan.Pinned:
			rule("deny", "file-write-unlink", "(literal "+path+")")
		case plan.Writable:
			rule("allow", reading+" "+writing+" "+sockets, below)
			// A link in its place would widen the next profile.
			rule("deny", "file-write-unlink", "(require-all (vnode-type DIRECTORY) (literal "+path+"))")
		case plan.ReadOnly:
			rule("allow", reading, below)
			fallthrough
		case plan.Frozen:
			rule("deny", writing+" "+sockets, below)
		default:
			rule("deny", reading+" "+writing+" "+sockets, below)
		}
	}
	for _, path := range p.Unborn {
		rule("deny", reading+" file-link file-clone", "(require-all (vnode-type REGULAR-FILE) (literal "+param(path)+"))")
	}
	// A folder's clone would hold its hidden files under other paths.
	rule("deny", "file-clone", "(vnode-type DIRECTORY)")

	rule("allow", "network-bind network-inbound", `(local ip "localhost:*")`)
	port := func(verb, port string) { rule(verb, "network-outbound", `(remote tcp "localhost:`+port+`")`) }
	if p.Loopback {
		port("allow", "*")
		for _, n := range p.Closed {
			port("deny", fmt.Sprint(n))
		}
	}
	for _, n := range p.Open {
		port("allow", fmt.Sprint(n))
	}
	if p.Certificates {
		rule("allow", "mach-lookup", `(global-name "com.apple.trustd.agent")`)
	}
	return append(args, "-p", text.String(), "--")
}

// Listeners returns the ports in the output of macOS's netstat -an -p tcp.
func Listeners(netstat string) (ports []uint16) {
	for line := range strings.Lines(netstat) {
		if fields := strings.Fields(line); len(fields) >= 6 && fields[5] == "LISTEN" {
			if port, err := strconv.ParseUint(fields[3][strings.LastIndexByte(fields[3], '.')+1:], 10, 16); err == nil {
				ports = append(ports, uint16(port))
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}
