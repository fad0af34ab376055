package state

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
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

	turnsMu sync.Mutex
	latest  int64
	running map[int64]bool
}

// join takes the lock and keeps it. chore runs at every heartbeat.
func join(ctx context.Context, config *pgx.ConnConfig, chore func(context.Context)) (*replica, error) {
	r := &replica{id: rand.Int64(), config: config, running: map[int64]bool{}}
	if err := r.check(ctx); err != nil {
		return nil, err
	}
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	r.done.Go(func() {
		for ctx.Err() == nil {
			_ = r.check(ctx) // requests report the failure
			// A slow chore must not hold up the next beat.
			beat, cancel := context.WithTimeout(ctx, heartbeat)
			chore(beat)
			<-beat.Done()
			cancel()
		}
	})
	return r, nil
}

// check makes sure of the lock, taking it anew after a lost connection, and
// frees what an ended turn still holds because a statement was lost or late.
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
	r.turnsMu.Lock()
	latest, running := r.latest, slices.AppendSeq([]int64{}, maps.Keys(r.running)) // nil would be NULL
	r.turnsMu.Unlock()
	const ended = `WHERE holder = $1 AND turn <= $2 AND turn <> ALL($3)`
	_, err := r.conn.Exec(ctx, `WITH freed AS (DELETE FROM slots `+ended+`) UPDATE conversations SET holder = NULL `+ended, r.id, latest, running)
	return err
}

// begin numbers a turn lock or a slot, which is kept until end.
func (r *replica) begin() (turn int64) {
	r.turnsMu.Lock()
	defer r.turnsMu.Unlock()
	r.latest++
	r.running[r.latest] = true
	return r.latest
}

func (r *replica) end(turn int64) {
	r.turnsMu.Lock()
	defer r.turnsMu.Unlock()
	delete(r.running, turn)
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
