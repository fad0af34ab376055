//go:build unix

package app

import (
	"errors"
	"strings"
	"testing"

	"polycode/internal/gate"
)

func TestVersion1RedactionKey(t *testing.T) {
	if key := redactionKey("testdata/v1"); string(key) != "AAAAAAAAAAAAAAAAAAAAAAAAAA" {
		t.Errorf("key: %s", key)
	}
	dir := t.TempDir()
	if first := string(redactionKey(dir)); first == "" || first != string(redactionKey(dir)) {
		t.Error("a new key is not kept")
	}
}

func TestBrokenImageMayBeTheTask(t *testing.T) {
	r := newRig(t, map[string]string{"logo.png": "not a picture"})
	r.start(gate.Plan)
	if in, err := r.app.Attach("why is logo.png broken?"); err != nil || !strings.Contains(in.Text, "logo.png is not attached") {
		t.Errorf("%q, %v", in.Text, err)
	}
	for _, text := range []string{"see @logo.png", "see " + r.Dir + "/logo.png"} {
		if _, err := r.app.Attach(text); err == nil {
			t.Errorf("%s: no error", text)
		}
	}
}

func TestMessageLimit(t *testing.T) {
	r := newRig(t, nil)
	r.start(gate.Plan)
	for _, text := range []string{" ", strings.Repeat(" ", MaxInput) + "x"} {
		if err := r.c.Send(t.Context(), Input{Text: text}); !errors.Is(err, ErrUsage) || len(r.model.Requests()) > 0 {
			t.Errorf("%d bytes: %v", len(text), err)
		}
	}
}
