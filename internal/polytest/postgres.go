package polytest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Database is a real PostgreSQL cluster of one test's own.
type Database struct {
	// URL reaches it through the Unix socket in Dir.
	URL, Dir string

	t   testing.TB
	bin string
}

// Postgres starts an empty cluster that ends with the test, or skips as Need does.
func Postgres(t testing.TB) *Database {
	t.Helper()
	initdb := "initdb"
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		initdb = debian[len(debian)-1]
	}
	bin := filepath.Dir(NeedProgram(t, initdb))
	// A socket's path must be short, and the server is not root.
	dir, err := os.MkdirTemp("", "polypg")
	if err == nil {
		err = os.Chmod(dir, 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	d := &Database{URL: "postgres://poly@/postgres?host=" + dir, Dir: dir, t: t, bin: bin}
	t.Cleanup(func() {
		_ = d.command("pg_ctl", "stop", "--mode=immediate").Run() // the test may have stopped it
		_ = os.RemoveAll(dir)
	})
	d.run("initdb", "--username=poly", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
	d.Start()
	return d
}

// Start starts the cluster and waits until it takes connections.
func (d *Database) Start() {
	d.t.Helper()
	d.run("pg_ctl", "start", "--timeout=120", "--log="+filepath.Join(d.Dir, "log"), "--options=-h '' -k "+d.Dir+" -c shared_buffers=16MB")
}

// Crash stops the cluster with no goodbye to its clients and no checkpoint.
func (d *Database) Crash() {
	d.t.Helper()
	d.run("pg_ctl", "stop", "--mode=immediate")
}

// SQL runs statements and returns the rows, one to a line.
func (d *Database) SQL(statements string) string {
	d.t.Helper()
	return d.run("psql", "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--command="+statements, d.URL)
}

func (d *Database) run(program string, args ...string) string {
	d.t.Helper()
	out, err := d.command(program, args...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func (d *Database) command(program string, args ...string) *exec.Cmd {
	argv := append([]string{filepath.Join(d.bin, program)}, args...)
	if os.Getuid() == 0 {
		argv = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, argv...)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = d.Dir, []string{"PATH=" + os.Getenv("PATH"), "PGDATA=" + filepath.Join(d.Dir, "data")}
	return cmd
}
