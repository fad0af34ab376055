package workspace

import (
	"os"
	"testing"
)

func (p *project) reopen(o Options) {
	p.t.Helper()
	_ = p.Close()
	var err error
	if p.Workspace, err = Open(p.top, o); err != nil {
		p.t.Fatal(err)
	}
}

func TestChangedEvidenceLiftsNothingInTheNextRun(t *testing.T) {
	state := t.TempDir()
	o := Options{State: func(string) string { return state }}
	p := newProject(t, o, `git init -q; mk conf/real prod.env .envrc gone.env; ln -s conf/real .env`)
	p.wantHidden(".envrc conf/real gone.env prod.env")
	_ = p.Close()

	// The first two need no access to the files. Adding one does.
	p.sh(`rm .env; git update-index --add --cacheinfo "100644,$(git hash-object -w /dev/null),prod.env"; git add .envrc; rm gone.env`)
	p.reopen(o)
	p.wantHidden("conf/real prod.env")
	p.wantRefused(ErrProtected, "conf/real prod.env")
	p.wantUsable(".envrc")

	p.sh(`echo more >>.envrc; mk gone.env; git add gone.env; echo more >>gone.env`)
	p.reopen(o)
	p.wantHidden("conf/real prod.env")
}

func TestStoredLedgerOpens(t *testing.T) {
	state := t.TempDir()
	if err := os.CopyFS(state, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	newProject(t, Options{State: func(string) string { return state }}, `mk conf/real conf/other`).wantHidden("conf/real")
}

func TestAPackagesEmptyEnvFileHidesNoOtherEmptyFile(t *testing.T) {
	// pnpm links all files of equal content to one.
	p := newProject(t, Options{}, `mkdir -p node_modules/a; touch .env node_modules/a/.env
		ln node_modules/a/.env node_modules/a/empty.js; ln .env twin`)
	p.wantHidden(".env node_modules/a/.env twin")
}
