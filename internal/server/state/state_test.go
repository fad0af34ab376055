package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"polycode/internal/llm"
	"polycode/internal/polytest"
	"polycode/internal/session"
)

// backend is one place for state. Each call of open is another process's view.
type backend struct {
	open  func(*testing.T) Store
	audit func() string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantErr(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func said(text string) session.Record {
	return session.Record{Version: session.Version, Kind: session.KindMessage, Time: time.Unix(1e9, 0).UTC(), Message: llm.UserText(text)}
}

// begin returns a conversation with one record, still held.
func begin(t testing.TB, s Store, owner, text string) session.Log {
	t.Helper()
	log := s.Create(owner)
	must(t, log.Append(said(text)))
	return log
}

func connect(t *testing.T, url string) Store {
	t.Helper()
	s, err := OpenPostgres(t.Context(), url)
	must(t, err)
	t.Cleanup(s.Close)
	return s
}

func TestFiles(t *testing.T) {
	dir, project := t.TempDir(), t.TempDir()
	testStore(t, backend{
		open: func(t *testing.T) Store {
			s, err := OpenFiles(dir, project)
			must(t, err)
			return s
		},
		audit: func() string {
			text, _ := os.ReadFile(filepath.Join(project, ".polycode", "audit.jsonl"))
			return string(text)
		},
	})
}

func TestPostgres(t *testing.T) {
	t.Parallel()
	db := polytest.Postgres(t)
	testStore(t, backend{
		open:  func(t *testing.T) Store { return connect(t, db.URL) },
		audit: func() string { return db.SQL("SELECT entry FROM audit ORDER BY id") },
	})
}

func testStore(t *testing.T, b backend) {
	one, other, ctx := b.open(t), b.open(t), t.Context()
	must(t, one.Check(ctx))

	t.Run("records come back as written", func(t *testing.T) {
		pixels := []byte("raw\x00pixels")
		reply := said("")
		reply.Cost, reply.Message = 0.25, &llm.Message{Role: llm.Tool, Parts: []llm.Part{
			{Kind: llm.ResultPart, Text: "nul \x00 quote ' é", State: json.RawMessage(`{"z":"<&>","a":1.0}`), Result: &llm.Result{CallID: "b"}},
			{Kind: llm.ResultPart, Result: &llm.Result{CallID: "c", Images: []llm.Image{{MediaType: "image/png", Data: pixels}}}},
		}}
		want := []session.Record{{Version: 1, Kind: session.KindStart, System: "s"}, said("first\x00 line\nsecond"), reply, reply}
		log := one.Create("a1")
		for _, r := range want {
			must(t, log.Append(r))
		}
		must(t, log.Close())
		log, err := other.Open(ctx, "a1", log.ID())
		must(t, err)
		defer log.Close()
		if !reflect.DeepEqual(log.Records(), want) {
			t.Errorf("got %+v, want %+v", log.Records(), want)
		}
		must(t, log.Append(said("more")))
		records, err := one.Read(ctx, "a1", log.ID())
		must(t, err)
		if text, _ := json.Marshal(records); len(records) != 5 || bytes.Contains(text, []byte("pixels")) {
			t.Errorf("read %s", text)
		}
	})

	t.Run("a conversation is its owner's", func(t *testing.T) {
		log := begin(t, one, "b1", "mine")
		must(t, log.Close())
		for _, id := range []string{log.ID(), "../b1/" + log.ID(), "", "nul\x00", "\xff"} {
			_, err := one.Open(ctx, "b2", id)
			wantErr(t, "open", err, session.ErrNotFound)
			_, err = one.Read(ctx, "b2", id)
			wantErr(t, "read", err, session.ErrNotFound)
			wantErr(t, "delete", one.Delete(ctx, "b2", id), session.ErrNotFound)
		}
		if list, err := one.List(ctx, "b2"); len(list) != 0 || err != nil {
			t.Errorf("a stranger lists %v, %v", list, err)
		}
		must(t, other.Delete(ctx, "b1", log.ID()))
		_, err := one.Read(ctx, "b1", log.ID())
		wantErr(t, "read after delete", err, session.ErrNotFound)
	})

	t.Run("one holder at a time", func(t *testing.T) {
		log := begin(t, one, "c1", "held")
		for _, s := range []Store{one, other} {
			_, err := s.Open(ctx, "c1", log.ID())
			wantErr(t, "open", err, session.ErrBusy)
			wantErr(t, "delete", s.Delete(ctx, "c1", log.ID()), session.ErrBusy)
		}
		must(t, log.Close())
		var racers sync.WaitGroup
		won := make(chan session.Log, 16)
		for i := range cap(won) {
			racers.Go(func() {
				if held, err := []Store{one, other}[i%2].Open(ctx, "c1", log.ID()); err == nil {
					won <- held
				} else {
					wantErr(t, "racing open", err, session.ErrBusy)
				}
			})
		}
		racers.Wait()
		if len(won) != 1 {
			t.Fatalf("%d racers hold the lock", len(won))
		}
		must(t, (<-won).Close())
	})

	t.Run("the list is newest first", func(t *testing.T) {
		older, newer := begin(t, one, "d1", "older\nrest"), begin(t, one, "d1", "newer")
		silent := one.Create("d1") // as when a hook denies the first message
		must(t, errors.Join(silent.Append(session.Record{Version: 1, Kind: session.KindStart, System: "s"}), silent.Close()))
		polytest.Eventually(t, "the older to move up", func() bool {
			must(t, older.Append(said("again")))
			list, err := other.List(ctx, "d1")
			must(t, err)
			return len(list) == 2 && list[0].Title == "older" && list[1].ID == newer.ID()
		})
		must(t, errors.Join(older.Close(), newer.Close()))
	})

	t.Run("windows count each request once and end", func(t *testing.T) {
		s := b.open(t)
		polytest.Eventually(t, "a new window", func() bool {
			_, err := s.Hit(ctx, "brief", time.Millisecond)
			must(t, err)
			time.Sleep(2 * time.Millisecond)
			w, err := s.Hit(ctx, "brief", time.Millisecond)
			return err == nil && w.Hits == 1
		})
		var sum atomic.Int64
		var clients sync.WaitGroup
		for range 20 {
			clients.Go(func() {
				w, err := s.Hit(ctx, "busy", time.Hour)
				if err != nil || w.Left < time.Minute || w.Left > time.Hour+time.Minute {
					t.Error(w, err)
				}
				sum.Add(int64(w.Hits))
			})
		}
		clients.Wait()
		if w, _ := s.Hit(ctx, "quiet", time.Hour); sum.Load() != 210 || w.Hits != 1 {
			t.Errorf("counts sum to %d, want 1+...+20; another client has %d", sum.Load(), w.Hits)
		}
	})

	t.Run("racers get exactly the slots", func(t *testing.T) {
		for round := range 100 {
			var racers sync.WaitGroup
			client, won := strconv.Itoa(round), make(chan func(), 8)
			for range cap(won) {
				racers.Go(func() {
					if free, err := one.Occupy(ctx, client, 2); err == nil {
						won <- free
					} else {
						wantErr(t, "racing", err, ErrNoSlot)
					}
				})
			}
			if racers.Wait(); len(won) != 2 {
				t.Fatalf("%d racers hold a slot", len(won))
			}
			(<-won)()
		}
		must(t, one.Check(ctx))
		_, err := one.Occupy(ctx, "0", 2)
		must(t, err)
		_, err = one.Occupy(ctx, "0", 2)
		wantErr(t, "beside a slot that was never freed", err, ErrNoSlot)
	})

	t.Run("spending adds up by owner and UTC day", func(t *testing.T) {
		late := time.Date(2030, 1, 1, 23, 0, 0, 0, time.UTC)
		for _, c := range []struct {
			s         Store
			owner     string
			at        time.Time
			add, want float64
		}{
			{one, "e1", late, 0.5, 0.5},
			{other, "e1", late.In(time.FixedZone("", 5*3600)), 0.25, 0.75},
			{one, "e1", late, 0, 0.75},
			{one, "e2", late, 0, 0},
			{one, "e1", late.Add(time.Hour), 0, 0},
		} {
			if got, err := c.s.Spend(ctx, c.owner, c.at, c.add); got != c.want || err != nil {
				t.Errorf("%s at %v: got %v, %v; want %v", c.owner, c.at, got, err, c.want)
			}
		}
	})

	t.Run("the audit has the stored format", func(t *testing.T) {
		fixture, err := os.ReadFile("testdata/audit-v1.jsonl")
		must(t, err)
		var want, got []map[string]any
		for line := range bytes.Lines(fixture) {
			var e Entry
			must(t, json.Unmarshal(line, &e))
			must(t, one.Audit(ctx, e))
		}
		array := func(lines string) []byte {
			return []byte("[" + strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",") + "]")
		}
		must(t, errors.Join(json.Unmarshal(array(string(fixture)), &want), json.Unmarshal(array(b.audit()), &got)))
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})

	t.Run("what was saved is shared", func(t *testing.T) {
		if got, err := other.Saved(ctx); got != (Saved{}) || err != nil {
			t.Error(got, err)
		}
		must(t, one.Save(ctx, Saved{"batch", "mcp", "env"}))
		if got, err := other.Saved(ctx); got != (Saved{"batch", "mcp", "env"}) || err != nil {
			t.Error(got, err)
		}
	})
}
