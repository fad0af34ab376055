package server

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strconv"
	"strings"

	"polycode/internal/app"
	"polycode/internal/config"
	"polycode/internal/gate"
	"polycode/internal/sandbox"
)

// Options is what the flags and the environment say.
type Options struct {
	Host        string
	Port        int
	Insecure    bool
	OwnerToken  string
	OtherTokens string // separated by commas
	DatabaseURL string
	Log         *slog.Logger
}

// tokens lists them without blanks, the owner's first.
func (o Options) tokens() []string {
	all := append([]string{o.OwnerToken}, strings.Split(o.OtherTokens, ",")...)
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	return slices.DeleteFunc(all, func(token string) bool { return token == "" })
}

// refused is a reason not to start that lies in the flags or the settings.
type refused struct{ error }

func (r refused) Unwrap() error      { return r.error }
func (refused) Is(target error) bool { return target == app.ErrUsage }

// policy is what a server allows. It never changes while the server runs.
type policy struct {
	config.Hosted
	address  *net.TCPAddr
	mode     gate.Mode
	insecure bool
	keyring  keyring
}

func newPolicy(c config.Config, o Options) (p policy, err error) {
	if p.Hosted, err = c.Hosted.Resolve(); err != nil {
		return p, err
	}
	// The address that is judged here is the one that is bound.
	if p.address, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(strings.Trim(o.Host, "[]"), strconv.Itoa(o.Port))); err != nil {
		return p, fmt.Errorf("bad --host or --port: %w", err)
	}
	if o.Insecure {
		if c.Profile == config.Company {
			return p, errors.New(`the profile "company" forbids --insecure; set POLYCODE_AUTH_TOKEN`)
		}
		p.insecure, p.mode = true, gate.Yolo
		return p, nil
	}
	if p.keyring, err = newKeyring(o); err != nil {
		return p, err
	}
	if !p.address.IP.IsLoopback() && c.Sandbox.Kind != sandbox.Docker {
		return p, fmt.Errorf("other machines can reach %s, which needs the docker sandbox; add --sandbox docker, or use --host 127.0.0.1", p.address)
	}
	switch {
	case c.Mode == gate.Yolo:
		return p, errors.New("a server runs in the mode yolo only with --insecure; use --mode auto")
	case c.Mode == "" && c.Sandbox.Kind == sandbox.Docker:
		p.mode = gate.AcceptEdits
	case c.Mode == "" || c.Mode == gate.AskMode: // nobody is there to ask
		p.mode = gate.Plan
	default:
		p.mode = c.Mode
	}
	return p, nil
}

// network keeps 0.0.0.0 from also meaning every IPv6 address.
func (p policy) network() string {
	if p.address.IP.To4() != nil {
		return "tcp4"
	}
	return "tcp"
}
