package state

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"polycode/internal/plain"
	"polycode/internal/session"
)

// ErrLockLost is the error of Append once another replica has taken over.
var ErrLockLost = errors.New("another replica took the conversation over while this one was cut off from the database")

// unheld is true of a conversation or a slot that no living replica holds.
const unheld = `(holder IS NULL OR pg_try_advisory_xact_lock_shared(holder))`

// pgLog is one holding of a conversation's turn lock.
type pgLog struct {
	p         *postgres
	id, owner string
	turn      int64
	records   []session.Record

	mu   sync.Mutex
	next int // the position of the next record
}

func (p *postgres) Create(owner string) session.Log {
	return &pgLog{p: p, id: session.NewID(), owner: owner, turn: p.replica.begin()}
}

func (p *postgres) Open(ctx context.Context, owner, id string) (session.Log, error) {
	l := &pgLog{p: p, id: id, owner: owner, turn: p.replica.begin()}
	// A caller that leaves must not leave it in doubt whether the lock was taken.
	err := p.ifUnheld(context.WithoutCancel(ctx), `UPDATE conversations SET holder = $3, turn = $4`, owner, id, p.replica.id, l.turn)
	if errors.Is(err, session.ErrBusy) || errors.Is(err, session.ErrNotFound) {
		p.replica.end(l.turn)
		return nil, err
	}
	if err == nil {
		err = l.load(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (p *postgres) Delete(ctx context.Context, owner, id string) error {
	return p.ifUnheld(ctx, `DELETE FROM conversations`, owner, id)
}

// ifUnheld applies a statement to a conversation, or says why it cannot.
func (p *postgres) ifUnheld(ctx context.Context, statement, owner, id string, more ...any) error {
	if !wellFormed(id) {
		return session.ErrNotFound
	}
	if n, err := p.exec(ctx, statement+` WHERE owner = $1 AND id = $2 AND `+unheld, append([]any{owner, id}, more...)...); n == 1 || err != nil {
		return err
	}
	if n, err := p.exec(ctx, `SELECT FROM conversations WHERE owner = $1 AND id = $2`, owner, id); n == 1 || err != nil {
		return cmp.Or(err, session.ErrBusy)
	}
	return session.ErrNotFound
}

func wellFormed(id string) bool {
	return strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}

func (p *postgres) Read(ctx context.Context, owner, id string) ([]session.Record, error) {
	if !wellFormed(id) {
		return nil, session.ErrNotFound
	}
	rows, err := query[struct{ JSON []byte }](ctx, p, `
		SELECT record FROM records JOIN conversations ON id = conversation
		WHERE owner = $1 AND id = $2 ORDER BY position`, owner, id)
	if err != nil || len(rows) == 0 {
		return nil, cmp.Or(err, session.ErrNotFound)
	}
	records := make([]session.Record, len(rows))
	for i, row := range rows {
		if records[i], err = session.Decode(row.JSON); err != nil {
			return nil, err
		}
	}
	return records, nil
}

func (l *pgLog) load(ctx context.Context) (err error) {
	if l.records, err = l.p.Read(ctx, l.owner, l.id); err != nil {
		return err
	}
	l.next = len(l.records)
	for _, r := range l.records {
		for _, image := range r.Images() {
			row, err := queryOne[struct{ Data []byte }](ctx, l.p, `SELECT data FROM images WHERE conversation = $1 AND digest = $2`, l.id, image.Digest)
			if err != nil && !errors.Is(err, pgx.ErrNoRows) {
				return err
			}
			image.Data = row.Data
		}
	}
	return nil
}

func (l *pgLog) ID() string                { return l.id }
func (l *pgLog) Records() []session.Record { return l.records }

// Append is one statement, so a record and its images are stored together. It
// writes only while this holding is the latest; the first record begins one.
func (l *pgLog) Append(r session.Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var digests []string
	var images [][]byte
	for _, image := range r.Images() {
		if image.Data != nil {
			if image.Digest == "" {
				sum := sha256.Sum256(image.Data)
				image.Digest = hex.EncodeToString(sum[:])
			}
			digests, images = append(digests, image.Digest), append(images, image.Data)
		}
	}
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false) // raw state must go back to the provider as it came
	if err := encoder.Encode(r); err != nil {
		return err
	}
	n, err := l.p.exec(context.Background(), `
		WITH begun AS (
			INSERT INTO conversations (id, owner, holder, turn, title)
			SELECT $1::text, $2::text, $3::bigint, $4::bigint, $5::text WHERE $6::integer = 0 RETURNING id
		), continued AS (
			UPDATE conversations SET updated = now(), title = coalesce(nullif(title, ''), $5)
			WHERE id = $1 AND turn = $4 AND holder = $3 RETURNING id
		), held AS (
			TABLE begun UNION ALL TABLE continued
		), pictures AS (
			INSERT INTO images SELECT id, digest, data FROM held, unnest($8::text[], $9::bytea[]) AS image (digest, data)
			ON CONFLICT DO NOTHING
		)
		INSERT INTO records SELECT id, $6, $7::bytea FROM held`,
		l.id, l.owner, l.p.replica.id, l.turn, plain.Text(session.Title([]session.Record{r})), l.next, []byte(line.String()), digests, images)
	if err != nil || n == 0 {
		return cmp.Or(err, ErrLockLost)
	}
	l.next++
	return nil
}

func (l *pgLog) Close() error {
	l.p.release(`UPDATE conversations SET holder = NULL`, l.turn)
	return nil
}
