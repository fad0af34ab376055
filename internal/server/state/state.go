// Package state holds what a server remembers between requests: in files for
// one machine, or in PostgreSQL for several.
package state

import (
	"context"
	"errors"
	"time"

	"polycode/internal/session"
)

// Store is safe for concurrent use. An owner is the digest of a token, and
// another owner's conversation is session.ErrNotFound.
type Store interface {
	// Create begins a conversation, which exists from its first record.
	Create(owner string) session.Log
	// Open takes the turn lock until the log is closed or this process dies.
	// The error is session.ErrBusy while another holds it.
	Open(ctx context.Context, owner, id string) (session.Log, error)
	// Read needs no lock. Images may come without their bytes.
	Read(ctx context.Context, owner, id string) ([]session.Record, error)
	// List gives the most recently written first, at most MaxListed.
	List(ctx context.Context, owner string) ([]session.Info, error)
	Delete(ctx context.Context, owner, id string) error

	// Hit counts a request in the client's window, opening one if need be.
	Hit(ctx context.Context, client string, length time.Duration) (Window, error)
	// Occupy takes one of the client's slots until free is called or this
	// process dies. The error is ErrNoSlot if it already has limit of them.
	Occupy(ctx context.Context, client string, limit int) (free func(), err error)
	// Spend adds to what an owner has spent on a UTC day, and returns the sum.
	Spend(ctx context.Context, owner string, day time.Time, usd float64) (float64, error)
	Audit(ctx context.Context, e Entry) error

	// Saved returns what Save last stored.
	Saved(ctx context.Context) (Saved, error)
	Save(ctx context.Context, s Saved) error

	// Check reports whether conversations and the audit can be written.
	Check(ctx context.Context) error
	Close()
}

// ErrNoSlot is the refusal of Occupy.
var ErrNoSlot = errors.New("the client has no free slot")

const (
	// MaxListed bounds a listing.
	MaxListed = 1000
	// maxWindows bounds the rate table; the oldest windows make way.
	maxWindows = 100_000
)

// Window is a client's standing: its requests so far, and the time until the
// count starts again.
type Window struct {
	Hits int
	Left time.Duration
}

// Saved names the last batch of files that the owner injected, and the SHA-256
// of the last .mcp.json and .env. No repository can forge it.
type Saved struct {
	Batch string `json:"batch"`
	MCP   string `json:"mcp"`
	Env   string `json:"env"`
}

// AuditVersion is the format of an Entry.
const AuditVersion = 1

// Entry is one line of the audit. It has no field for a prompt, a tool's
// input or output, or a token.
type Entry struct {
	Version   int       `json:"v"`
	Time      time.Time `json:"ts"`
	Type      string    `json:"type"`
	RequestID string    `json:"requestId"`
	Client    string    `json:"client"`
	Token     string    `json:"token,omitempty"` // a fingerprint
	Decision  string    `json:"decision"`
	Reason    string    `json:"reason,omitempty"`
	SessionID string    `json:"sessionId,omitempty"`
	Tool      string    `json:"tool,omitempty"`
	Subagent  bool      `json:"subagent,omitempty"`
	Files     []string  `json:"files,omitempty"`
}

func utcDay(t time.Time) string { return t.UTC().Format(time.DateOnly) }
