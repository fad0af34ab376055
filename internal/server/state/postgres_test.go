package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"polycode/internal/polytest"
	"polycode/internal/session"
)

func TestMigrations(t *testing.T) {
	t.Parallel()
	db := polytest.Postgres(t)
	var replicas sync.WaitGroup
	for range 4 {
		replicas.Go(func() {
			if s, err := OpenPostgres(t.Context(), db.URL); err != nil {
				t.Error(err)
			} else {
				s.Close()
			}
		})
	}
	replicas.Wait()
	rows, err := os.ReadFile("testdata/database-v1.sql")
	must(t, err)
	db.SQL(string(rows))
	s := connect(t, db.URL)
	checkFixture(t, s)

	first, err := fs.ReadFile(migrations, "migrations/0001_create.sql")
	must(t, err)
	later := fstest.MapFS{
		"migrations/0001.sql": {Data: first},
		"migrations/0002.sql": {Data: []byte("CREATE TABLE added ()")},
		"migrations/0003.sql": {Data: []byte("nonsense")},
	}
	polytest.Contains(t, fmt.Sprint(migrate(t.Context(), s.(*postgres).pool, later)), "0003.sql")
	polytest.Contains(t, db.SQL("SELECT max(version), to_regclass('added') IS NULL FROM migrations"), "1|t")
	delete(later, "migrations/0003.sql")
	must(t, migrate(t.Context(), s.(*postgres).pool, later))
	_, err = OpenPostgres(t.Context(), db.URL)
	polytest.Contains(t, fmt.Sprint(err), "version 2, from a newer poly")
}

func TestLocksThroughFailures(t *testing.T) {
	t.Parallel()
	db, ctx := polytest.Postgres(t), t.Context()
	one, other := connect(t, db.URL), connect(t, db.URL)
	take := func(id string) (log session.Log) {
		polytest.Eventually(t, "the lock", func() bool {
			var err error
			log, err = other.Open(ctx, "a1", id)
			return err == nil
		})
		return log
	}

	ended, running := begin(t, one, "a1", "ends in the outage"), begin(t, one, "a1", "outlasts it")
	// Statements that the database ran after this replica had given up on them.
	late := begin(t, one, "a1", "late")
	free, err := one.Occupy(ctx, "client", 1)
	must(t, errors.Join(err, late.Close()))
	free()
	holder := one.(*postgres).replica.id
	db.SQL(fmt.Sprintf(`UPDATE conversations SET holder = %d WHERE id = '%s'; INSERT INTO slots VALUES (%[1]d, 0, 'client')`, holder, late.ID()))
	must(t, one.Check(ctx))
	_, err = other.Occupy(ctx, "client", 1)
	must(t, errors.Join(err, other.Delete(ctx, "a1", late.ID())))

	db.Crash()
	if one.Check(ctx) == nil || ended.Append(said("lost")) == nil {
		t.Error("no error without a database")
	}
	must(t, ended.Close())
	db.Start()
	polytest.Eventually(t, "both to reconnect", func() bool { return one.Check(ctx) == nil && other.Check(ctx) == nil })
	must(t, take(ended.ID()).Close())
	_, err = other.Open(ctx, "a1", running.ID())
	wantErr(t, "a running turn after the outage", err, session.ErrBusy)

	one.(*postgres).replica.leave() // as when its connection is cut
	taken := take(running.ID())
	wantErr(t, "the earlier holder's write", running.Append(said("late")), ErrLockLost)
	must(t, running.Close())
	must(t, taken.Append(said("still held")))
}

func TestSweep(t *testing.T) {
	t.Parallel()
	db := polytest.Postgres(t)
	s := connect(t, db.URL)
	db.SQL(fmt.Sprintf(`INSERT INTO rate_windows SELECT n, 1, now() + interval '1 hour' + n * interval '1 ms' FROM generate_series(1, %d) n`, maxWindows+5))
	must(t, s.Audit(t.Context(), Entry{Time: time.Now().AddDate(0, 0, -401), RequestID: "old"}))
	must(t, s.Audit(t.Context(), Entry{Time: time.Now().AddDate(0, 0, -399), RequestID: "kept"}))
	_, err := s.Occupy(t.Context(), "living", 1)
	must(t, err)
	db.SQL(`INSERT INTO slots VALUES (1, 1, 'dead')`)
	s.(*postgres).sweep(t.Context())
	polytest.Contains(t, db.SQL(`SELECT array_agg(client) FROM slots`), "{living}")
	polytest.Contains(t, db.SQL(`SELECT count(*), min(client::int), (SELECT string_agg(entry->>'requestId', ',') FROM audit) FROM rate_windows`), fmt.Sprint(maxWindows, "|6|kept\n"))
}

func TestErrorsHoldNoPassword(t *testing.T) {
	for _, url := range []string{"postgres://poly:hunter2/x@host:port/db", "postgres://poly:hunter2@/db?host=" + t.TempDir()} {
		_, err := OpenPostgres(t.Context(), url)
		polytest.Contains(t, fmt.Sprint(err), "POLYCODE_DATABASE_URL")
		polytest.Lacks(t, fmt.Sprint(err), "hunter2")
	}
}
