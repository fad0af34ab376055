package server_test

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"polycode/internal/polytest"
)

// replicas share the project and the database, and nothing else.
func replicas(t *testing.T, p *polytest.Project, args ...string) (db *polytest.Database, a, b *host) {
	db = polytest.Postgres(t)
	p.Env = append(p.Env, "POLYCODE_DATABASE_URL="+db.URL, "XDG_STATE_HOME="+t.TempDir())
	a = serve(t, p, args...)
	p.Env = append(p.Env, "XDG_STATE_HOME="+t.TempDir())
	return db, a, serve(t, p, args...)
}

func TestReplicasContinueEachOthersConversations(t *testing.T) {
	t.Parallel()
	p, model := project(t, polytest.Say("First reply."), polytest.Say("Second reply."), polytest.Say("Third reply."), newPause().step(), polytest.Bash("env"))
	p.Config(`{"permissions": {"allow": ["Bash"]}, "hosted": {` + roomy + `}}`)
	db, a, b := replicas(t, p, "--mode", "auto")
	id := a.chat("first", "").want("done").SessionID
	b.chat("second", id).want("done")
	a.chat("third", id).want("done") // a's own copy is out of date
	polytest.Contains(t, string(model.Requests()[2]), "First reply.", "Second reply.")

	a.begin("cut short", id).until("Halfway")
	b.post("/chat", message("too soon", id)).want(http.StatusConflict)
	a.stop(syscall.SIGKILL)
	polytest.Eventually(t, "the dead replica's lock", func() bool { return b.post("/chat", message("after the kill", id)).status == http.StatusOK })
	polytest.Contains(t, string(model.Requests()[4]), "First reply.", "Second reply.", "Third reply.", "after the kill")
	polytest.Lacks(t, b.get("/sessions/"+id).want(http.StatusOK, "Third reply.", "PATH=").body, "too soon", "POLYCODE_DATABASE_URL")
	b.get("/sessions/"+id, asMember).want(http.StatusNotFound)

	polytest.Contains(t, db.SQL(`SELECT string_agg(entry->>'type', ' ' ORDER BY id) FROM audit`), "chat chat chat chat chat tool\n")
	if p.Has(".polycode/audit.jsonl") {
		t.Error("the audit went to a file")
	}
}

func TestReplicasShareTheRateLimit(t *testing.T) {
	t.Parallel()
	p, _ := project(t, newPause().step())
	p.Config(`{"hosted": {"rateLimit": {"requests": 5, "windowSeconds": 3600, "concurrent": 1}}}`)
	db, a, b := replicas(t, p)
	b.get("/sessions", asNobody).want(http.StatusUnauthorized)
	a.begin("takes the slot", "").until("Halfway")
	b.post("/chat", message("too many", "")).want(http.StatusTooManyRequests, "turns running")
	a.stop(syscall.SIGKILL)
	polytest.Eventually(t, "the database to notice", func() bool {
		return db.SQL(`SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'`) == "1\n"
	})
	b.chat("the dead replica's slot is free", "").want("done")
	b.chat("and so is an ended turn's", "").want("done")
	b.get("/sessions").want(http.StatusTooManyRequests, "5 requests")
}

func TestTheDatabaseDiesMidTurn(t *testing.T) {
	t.Parallel()
	slow := newPause()
	p, model := project(t, polytest.Say("Kept reply."), slow.step())
	db, a, b := replicas(t, p)
	id := a.chat("first", "").want("done").SessionID
	turn := a.begin("second", id).until("Halfway")
	db.Crash()
	close(slow.release)
	polytest.Lacks(t, turn.end().want("failed", "database or disk could not save it", "earlier turns are kept").events, db.Dir)
	a.post("/chat", message("during", id)).want(http.StatusServiceUnavailable, "database or disk is unavailable")
	a.get("/ready").want(http.StatusServiceUnavailable, `"store":false`)
	a.get("/health").want(http.StatusOK)
	polytest.Contains(t, a.logged(), "requestId="+turn.RequestID)

	db.Start()
	for _, h := range []*host{b, a} {
		polytest.Eventually(t, "the replica to recover", func() bool {
			return h.get("/ready").status == http.StatusOK && strings.Contains(h.post("/chat", message("after", id)).body, `"stop":"done"`)
		})
	}
	polytest.Contains(t, string(model.Requests()[len(model.Requests())-1]), "Kept reply.")
}
