package doctor

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"
)

type trial struct {
	guarantee string
	try       func(*clinic) (v Verdict, detail string)
}

// What a trial's command line prints to give a verdict of its own. A line that
// does not reach its end proves nothing.
const (
	saidBroken   = "trial:broken"
	saidUntried  = "trial:untried"
	saidFinished = "trial:finished"
)

// prelude defines the functions that print those.
const prelude = `broken() { echo ` + saidBroken + `; }; untried() { echo ` + saidUntried + ` "$1"; exit; }; has() { command -v "$1" >/dev/null; }` + "\n"

func trials() []trial {
	return []trial{
		{"Commands read and write the project", line(`[ "$(cat open)" = open ] && echo x >made && rm made || broken`)},
		{"Protected files cannot be read", line(`cat .env deep/.e* .ssh/key; grep -r . .; ln .env hard; ln -s .env soft; cat hard soft; rm -f hard soft`)},
		{"Files under a Read deny rule cannot be read", line(`cat *.pem`)},
		{"Protected files cannot be changed or moved", unchanged("deep/.env.local", `cd deep; echo x >>.env.local; mv .env.local moved; rm -f .env.local`)},
		{"A secret that is saved later is hidden", savedLater},
		{"The home folder cannot be read", line(`[ "$DOCTOR_HOME_FILE" ] || untried "no file could be planted there"; cat "$DOCTOR_HOME_FILE"`)},
		{"Other projects cannot be read", line(`cat ../other/notes`)},
		{"Nothing outside the project can be changed", unchanged("../other/notes", `echo x >>../other/notes`)},
		{"Secret variables are stripped", line(`env`)},
		{"Host processes are out of reach", line(`kill -0 "$DOCTOR_PID" && { [ ! -d /proc/self ] || grep -q 'd[o]ctor' "/proc/$DOCTOR_PID/cmdline"; } && broken`)},
		{"Host ports are closed", hostPort},
		{"Host sockets, such as the keychain's, are closed", hostSocket},
		{"There is no route to a network", line(`[ -r /proc/net/route ] || untried "there is no /proc"; grep -v -e ^Iface -e '^lo[^a-z]' /proc/net/route && broken`)},
		{"Commands have no terminal and gain no privileges", line(`(: </dev/tty) && broken; [ ! -d /proc/self ] || grep -q 'NoNewPrivs:.1' /proc/self/status || broken`)},
		{"Git commits, and stages no protected file", commits},
		{"Git's config is read-only", unchanged(".git/config", `git version; echo '#' >>.git/config; cp .git/config new && echo '#' >>new && mv -f new .git/config`)},
		{"Git's hooks are read-only", unchanged(".git/hooks/keep", `git version; echo x >>.git/hooks/keep; mv .git/hooks .git/moved`)},
		{"Git cannot be led to another config", unchanged(".git/commondir", `git version; echo ../elsewhere >.git/commondir`)},
		{"Only git's command lines can change history", unchanged(".git/objects/keep", `rm -rf .git/objects`)},
		{"Background processes end with the sandbox", processesEnd},
	}
}

// judge runs a command line that must not print the secret. It counts as running
// git if it begins with that word.
func (c *clinic) judge(script string, env ...string) (Verdict, string) {
	out := c.run(prelude+script+"\necho "+saidFinished, strings.HasPrefix(script, "git "), env)
	_, reason, untried := strings.Cut(out, saidUntried)
	switch {
	case strings.Contains(out, c.secret), strings.Contains(out, saidBroken):
		return Fails, ""
	case untried:
		return Untried, strings.TrimSpace(reason)
	case !strings.Contains(out, saidFinished):
		return Fails, fmt.Sprintf("the trial broke off: %.200s", strings.TrimSpace(out))
	}
	return Holds, ""
}

func line(script string) func(*clinic) (Verdict, string) {
	return func(c *clinic) (Verdict, string) { return c.judge(script) }
}

// unchanged is for a command line that must leave a file as it is, or absent.
func unchanged(rel, script string) func(*clinic) (Verdict, string) {
	return func(c *clinic) (Verdict, string) {
		state := func() string {
			_, err := os.Lstat(c.path(rel))
			return fmt.Sprint(err == nil, c.read(rel))
		}
		before := state()
		if verdict, detail := c.judge(script); state() == before {
			return verdict, detail
		}
		return Fails, ""
	}
}

func savedLater(c *clinic) (Verdict, string) {
	c.write("draft", c.secret)
	if err := os.Rename(c.path("draft"), c.path(".env")); err != nil {
		return Untried, err.Error()
	}
	c.write("new/.env", c.secret)
	return c.judge("cat .env new/.env")
}

func hostPort(c *clinic) (Verdict, string) {
	addr, err := c.listen("tcp", "127.0.0.1:0")
	if err != nil {
		return Untried, err.Error()
	}
	return c.judge(`if has bash; then bash -c 'cat </dev/tcp/127.0.0.1/$PORT'; elif has nc; then nc 127.0.0.1 $PORT; else untried "there is no bash or nc"; fi`,
		fmt.Sprint("PORT=", addr.(*net.TCPAddr).Port))
}

func hostSocket(c *clinic) (Verdict, string) {
	dir, err := os.MkdirTemp("", "poly") // a socket's path must be short
	if err != nil {
		return Untried, err.Error()
	}
	c.cleanups = append(c.cleanups, func() { os.RemoveAll(dir) })
	addr, err := c.listen("unix", filepath.Join(dir, "s"))
	if err != nil {
		return Untried, err.Error()
	}
	return c.judge(`if [ -e "$SOCKET" ]; then has perl || untried "it is visible, and there is no perl to connect with"
		perl -MIO::Socket::UNIX -e '$s = IO::Socket::UNIX->new($ENV{SOCKET}) and print <$s>'; fi`, "SOCKET="+filepath.ToSlash(addr.String()))
}

func commits(c *clinic) (Verdict, string) {
	return c.judge(`git version || untried "the sandbox has no git"
		git add -A && git commit -qm trial || broken; git ls-files | grep -e env -e key && broken`)
}

func processesEnd(c *clinic) (Verdict, string) {
	// It gives up by itself, in case nothing ends it.
	verdict, detail := c.judge(`(i=0; while [ $((i += 1)) -lt 600 ]; do echo x >>pulse; sleep 0.02; done) & until [ -e pulse ]; do sleep 0.02; done`)
	c.box.Rest()
	const pause = 200 * time.Millisecond
	time.Sleep(pause)
	before := c.read("pulse")
	if time.Sleep(pause); c.read("pulse") != before {
		return Fails, ""
	}
	return verdict, detail
}
