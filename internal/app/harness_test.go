//go:build unix

package app

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"polycode/internal/dirs"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/polytest"
	"polycode/internal/sandbox"
	"polycode/internal/session"
)

// rig is a project with a scripted model, and a person who answers from a list.
type rig struct {
	*polytest.Project
	t       *testing.T
	model   *polytest.Model
	options Options
	app     *App
	c       *Conversation

	answers []event.Answer // the zero Answer once they run out
	asked   []event.Question
	events  []event.Event
	onEvent func(event.Event)
}

func newRig(t *testing.T, files map[string]string, steps ...polytest.Step) *rig {
	r := &rig{Project: polytest.NewProject(t, files), t: t, model: polytest.NewModel(t, steps...), onEvent: func(event.Event) {}}
	for _, variable := range slices.Concat(r.Env, r.model.Env()) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	r.options = Options{Dir: r.Dir, Model: "openai-compatible:test", Sandbox: sandbox.Local, Dirs: dirs.Dirs{
		Config: filepath.Join(r.Home, ".config/polycode"), State: filepath.Join(r.Home, "state"), Cache: filepath.Join(r.Home, "cache"),
	}}
	t.Cleanup(r.close)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) close() {
	if r.c != nil {
		r.must(r.c.Close())
		r.app.Close()
		r.c = nil
	}
}

// start is a new run of poly. With an id, it resumes that conversation.
func (r *rig) start(mode gate.Mode, id ...string) {
	r.t.Helper()
	r.close()
	var err error
	r.app, err = Open(r.options)
	r.must(err)
	var log session.Log
	if len(id) > 0 {
		log, err = r.app.Sessions.Open(id[0])
		r.must(err)
	}
	r.c, err = r.app.Start(Front{Mode: mode, Log: log, Ask: r.ask, Emit: func(e event.Event) {
		r.events = append(r.events, e)
		r.onEvent(e)
	}})
	r.must(err)
}

func (r *rig) ask(_ context.Context, q event.Question) (answer event.Answer) {
	r.asked = append(r.asked, q)
	if len(r.answers) > 0 {
		answer, r.answers = r.answers[0], r.answers[1:]
	}
	return answer
}

func (r *rig) answer(choices ...event.Choice) {
	for _, choice := range choices {
		r.answers = append(r.answers, event.Answer{Choice: choice})
	}
}

func (r *rig) send(text string) {
	r.t.Helper()
	r.must(r.c.Send(r.t.Context(), Input{Text: text}))
}

func (r *rig) wantAsked(details ...string) {
	r.t.Helper()
	if !slices.EqualFunc(r.asked, details, func(q event.Question, detail string) bool { return strings.Contains(q.Detail, detail) }) {
		r.t.Fatalf("asked %+v, want %q", r.asked, details)
	}
}

func (r *rig) lastRequest() string {
	requests := r.model.Requests()
	return string(requests[len(requests)-1])
}

func overflow() polytest.Step {
	return polytest.Step{Handler: func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"code":"context_length_exceeded","message":"maximum context length"}}`, http.StatusBadRequest)
	}}
}

func fakeToken() string { return "ghp_" + strings.Repeat("aB3dE6gH9", 4) }
