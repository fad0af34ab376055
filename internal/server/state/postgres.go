package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"polycode/internal/session"
)

// queryTimeout bounds every query, so a silent database stalls no turn for long.
const queryTimeout = 15 * time.Second

// ErrBadURL never quotes the URL, which may hold a password.
var ErrBadURL = errors.New("POLYCODE_DATABASE_URL is malformed; write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, with special characters percent-encoded")

type postgres struct {
	pool    *pgxpool.Pool
	replica *replica
}

// OpenPostgres connects and brings the schema up to date.
func OpenPostgres(ctx context.Context, url string) (Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, ErrBadURL
	}
	config.ConnConfig.RuntimeParams["application_name"] = "polycode"
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = queryTimeout
	}
	p := &postgres{}
	if p.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if err = migrate(ctx, p.pool, migrations); err == nil {
		p.replica, err = join(ctx, config.ConnConfig, p.sweep)
	}
	if err != nil {
		p.pool.Close()
		return nil, fmt.Errorf("cannot use the database at POLYCODE_DATABASE_URL: %w", err)
	}
	return p, nil
}

// exec runs one statement and returns the number of rows that it touched.
func (p *postgres) exec(ctx context.Context, sql string, args ...any) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	tag, err := p.pool.Exec(ctx, sql, args...)
	return tag.RowsAffected(), err
}

// query runs one statement and reads each row into the fields of a T.
func query[T any](ctx context.Context, p *postgres, sql string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	rows, _ := p.pool.Query(ctx, sql, args...) // rows holds the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

func queryOne[T any](ctx context.Context, p *postgres, sql string, args ...any) (one T, err error) {
	all, err := query[T](ctx, p, sql, args...)
	if err == nil && len(all) == 0 {
		err = pgx.ErrNoRows
	}
	if err != nil {
		return one, err
	}
	return all[0], nil
}

func (p *postgres) List(ctx context.Context, owner string) ([]session.Info, error) {
	return query[session.Info](ctx, p, `SELECT id, title, updated FROM conversations WHERE owner = $1 AND title <> '' ORDER BY updated DESC LIMIT $2`, owner, MaxListed)
}

// Hit uses the database's clock, which all replicas share.
func (p *postgres) Hit(ctx context.Context, client string, length time.Duration) (Window, error) {
	return queryOne[Window](ctx, p, `
		INSERT INTO rate_windows AS w VALUES ($1, 1, now() + $2::interval)
		ON CONFLICT (client) DO UPDATE SET
			hits = CASE WHEN w.ends > now() THEN w.hits + 1 ELSE 1 END,
			ends = CASE WHEN w.ends > now() THEN w.ends ELSE excluded.ends END
		RETURNING hits, ends - now()`, client, length)
}

// Occupy sends a batch, which is one transaction. The count is a statement of
// its own, so that it sees what the last holder of the client's lock added.
func (p *postgres) Occupy(ctx context.Context, client string, limit int) (func(), error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	turn, refusal := p.replica.begin(), ErrNoSlot
	var batch pgx.Batch
	batch.Queue(`SELECT pg_advisory_xact_lock(hashtext($1), 1)`, client)
	batch.Queue(`INSERT INTO slots SELECT $1, $2, $3::text WHERE (SELECT count(*) FROM slots WHERE client = $3 AND NOT `+unheld+`) < $4`,
		p.replica.id, turn, client, limit).Exec(func(tag pgconn.CommandTag) error {
		if tag.RowsAffected() == 1 {
			refusal = nil
		}
		return nil
	})
	err := p.pool.SendBatch(ctx, &batch).Close()
	if err = cmp.Or(err, refusal); err != nil {
		p.replica.end(turn)
		return nil, err
	}
	return func() { p.release(`DELETE FROM slots`, turn) }, nil
}

// release applies a statement to what a turn holds. If that fails, the replica
// frees it once the database is back.
func (p *postgres) release(statement string, turn int64) {
	_, _ = p.exec(context.Background(), statement+` WHERE holder = $1 AND turn = $2`, p.replica.id, turn)
	p.replica.end(turn)
}

func (p *postgres) Spend(ctx context.Context, owner string, day time.Time, usd float64) (float64, error) {
	sum, err := queryOne[struct{ USD float64 }](ctx, p, `
		INSERT INTO spending AS s VALUES ($1, $2, $3)
		ON CONFLICT (owner, day) DO UPDATE SET usd = s.usd + excluded.usd
		RETURNING usd`, owner, utcDay(day), usd)
	return sum.USD, err
}

func (p *postgres) Audit(ctx context.Context, e Entry) error {
	_, err := p.exec(ctx, `INSERT INTO audit (ts, entry) VALUES ($1, $2)`, e.Time, e)
	return err
}

func (p *postgres) Saved(ctx context.Context) (Saved, error) {
	return queryOne[Saved](ctx, p, `SELECT batch, mcp, env FROM saved`)
}

func (p *postgres) Save(ctx context.Context, s Saved) error {
	_, err := p.exec(ctx, `UPDATE saved SET batch = $1, mcp = $2, env = $3`, s.Batch, s.MCP, s.Env)
	return err
}

// Check tries a write, which a standby refuses.
func (p *postgres) Check(ctx context.Context) error {
	if _, err := p.exec(ctx, `UPDATE audit SET ts = ts WHERE false`); err != nil {
		return err
	}
	return p.replica.check(ctx)
}

// sweep bounds the rate tables and rotates the audit. What fails now is swept
// the next time.
func (p *postgres) sweep(ctx context.Context) {
	_, _ = p.exec(ctx, `DELETE FROM rate_windows WHERE ends <= greatest(now(), (SELECT ends FROM rate_windows ORDER BY ends DESC OFFSET $1 LIMIT 1))`, maxWindows)
	_, _ = p.exec(ctx, `DELETE FROM slots WHERE `+unheld)
	_, _ = p.exec(ctx, `DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE ts < now() - interval '400 days' LIMIT 10000)`)
}

func (p *postgres) Close() {
	p.replica.leave()
	p.pool.Close()
}
