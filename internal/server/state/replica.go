package state

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	heartbeat = 5 * time.Second
	// silence is how long the database keeps a vanished machine's locks.
	silence = "30s"
)

// replica proves that this process lives by holding one advisory lock on a
// connection of its own. Turn locks name that lock, so they all end with the
// process, and a thousand turns need no more connections than one.
type replica struct {
	id     int64
	config *pgx.ConnConfig
	stop   context.CancelFunc
	done   sync.WaitGroup

	mu   sync.Mutex
	conn *pgx.Conn // nil while the lock is not held
	owed []int64   // turns that ended while the database was away
}

// join takes the lock and keeps it. chore runs at every heartbeat.
func join(ctx context.Context, config *pgx.ConnConfig, chore func(context.Context)) (*replica, error) {
	r := &replica{id: rand.Int64(), config: config}
	if err := r.check(ctx); err != nil {
		return nil, err
	}
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.done.Go(func() {
		for ctx.Err() == nil {
			_ = r.check(ctx) // requests report the failure
			chore(ctx)
			select {
			case <-ctx.Done():
			case <-time.After(heartbeat):
			}
		}
	})
	return r, nil
}

// check makes sure of the lock, taking it anew after a lost connection, and
// frees the turns that are owed.
func (r *replica) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conn != nil && r.conn.Ping(ctx) != nil {
		_ = r.conn.Close(ctx)
		r.conn = nil
	}
	if r.conn == nil {
		conn, err := pgx.ConnectConfig(ctx, r.config)
		if err != nil {
			return err
		}
		if _, err := conn.Exec(ctx, `SELECT set_config('idle_session_timeout', $1, false), pg_advisory_lock($2)`, silence, r.id); err != nil {
			return errors.Join(err, conn.Close(ctx))
		}
		r.conn = conn
	}
	if len(r.owed) > 0 {
		if _, err := r.conn.Exec(ctx, `UPDATE conversations SET holder = NULL WHERE turn = ANY($1)`, r.owed); err != nil {
			return err
		}
		r.owed = nil
	}
	return nil
}

// owe has a turn's lock freed once the database is back.
func (r *replica) owe(turn int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.owed = append(r.owed, turn)
}

func (r *replica) leave() {
	r.stop()
	r.done.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conn != nil {
		_ = r.conn.Close(context.Background())
	}
}
