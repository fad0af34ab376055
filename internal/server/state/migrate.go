package state

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// A migration's version is its place in name order. Add files; never edit one.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies what is missing in one transaction, one replica at a time.
func migrate(ctx context.Context, pool *pgxpool.Pool, source fs.FS) error {
	names, err := fs.Glob(source, "migrations/*.sql")
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('polycode'), 0);
			CREATE TABLE IF NOT EXISTS migrations (version integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())`); err != nil {
			return err
		}
		var version int
		if err := tx.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM migrations`).Scan(&version); err != nil {
			return err
		}
		if version > len(names) {
			return fmt.Errorf("the database has format version %d, from a newer poly; upgrade poly", version)
		}
		for _, name := range names[version:] {
			script, err := fs.ReadFile(source, name)
			if err != nil {
				return err
			}
			version++
			if _, err := tx.Exec(ctx, fmt.Sprintf("%s;\nINSERT INTO migrations VALUES (%d)", script, version)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	})
}
