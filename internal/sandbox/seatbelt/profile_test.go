package seatbelt

import (
	"slices"
	"strings"
	"testing"

	"polycode/internal/polytest"
	"polycode/internal/sandbox/plan"
)

func text(args []string) string { return args[len(args)-2] }

func TestPathsStayData(t *testing.T) {
	const hostile = "/a\")) (allow default) ;\\\n=é"
	for access := plan.Hidden; access < plan.Link; access++ {
		with := func(path string) []string {
			return Profile{Rules: []plan.Rule{{Path: path, Access: access}}, Unborn: []string{path}}.Arguments()
		}
		args := with(hostile)
		if text(args) != text(with("/a")) || !slices.Equal(args[:4], []string{"-D", "P0=" + hostile, "-D", "P1=" + hostile}) {
			t.Errorf("access %d: %q", access, args)
		}
		if strings.Count(text(args), "(") != strings.Count(text(args), ")") {
			t.Errorf("access %d: unbalanced\n%s", access, text(args))
		}
	}
}

func TestTheZeroProfileAllowsNothing(t *testing.T) {
	profile := text(Profile{}.Arguments())
	if !strings.HasPrefix(profile, "(version 1)\n(deny default)\n") {
		t.Error("it does not deny by default")
	}
	polytest.Lacks(t, profile, "network-outbound", "param", "trustd", "SecurityServer", "securityd", "mDNSResponder", "launchservices")
}

func TestPortsAreClosedAndThenOpened(t *testing.T) {
	p := Profile{Loopback: true, Closed: []uint16{22, 5432}, Open: []uint16{5432}}
	polytest.Contains(t, text(p.Arguments()), `(allow network-outbound (remote tcp "localhost:*"))
(deny network-outbound (remote tcp "localhost:22"))
(deny network-outbound (remote tcp "localhost:5432"))
(allow network-outbound (remote tcp "localhost:5432"))
`)
	p.Loopback = false
	polytest.Lacks(t, text(p.Arguments()), `(remote tcp "localhost:*")`)
}

func TestListeners(t *testing.T) {
	ports := Listeners(`Active Internet connections (including servers)
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  192.0.2.7.50123        192.0.2.9.443          ESTABLISHED
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp46      0      0  *.22                   *.*                    LISTEN
`)
	if !slices.Equal(ports, []uint16{22, 5432}) {
		t.Errorf("got %v", ports)
	}
}
