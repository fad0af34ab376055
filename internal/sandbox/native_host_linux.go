package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"polycode/internal/egress"
	"polycode/internal/sandbox/jail"
	"polycode/internal/sandbox/plan"
)

// Where commands find what the plan makes for git.
const (
	gitFolder  = "/run/polycode/git"
	shimFolder = gitFolder + "/" + plan.ShimFolder
)

// machineFiles describes the jail's own network and user to its programs.
func machineFiles(home string) (rules []plan.Rule) {
	host, _ := os.Hostname()
	resolver, _ := plan.Trace("/etc/resolv.conf")
	for path, text := range map[string]string{
		resolver:      "nameserver " + egress.ResolverAddr.String() + "\noptions timeout:30 attempts:5\n",
		"/etc/hosts":  "127.0.0.1 localhost " + host + "\n::1 localhost\n",
		"/etc/passwd": passwd(home),
	} {
		rules = append(rules, plan.Rule{Path: path, Access: plan.Replaced, Content: []byte(text)})
	}
	return rules
}

// passwd lists the user with the home that commands have, since Java and ssh
// look there, and a user from a directory service is otherwise missing.
func passwd(home string) string {
	uid, name := strconv.Itoa(os.Geteuid()), cmp.Or(os.Getenv("USER"), "user")
	text, _ := os.ReadFile("/etc/passwd")
	others, fullName := "", ""
	for line := range strings.Lines(string(text)) {
		if fields := strings.Split(line, ":"); len(fields) == 7 && fields[2] == uid {
			name, fullName = fields[0], fields[4]
		} else {
			others += line
		}
	}
	return fmt.Sprintf("%s:x:%s:%d:%s:%s:%s\n%s", name, uid, os.Getegid(), fullName, home, HostShell("")[0], others)
}

// claimCaches picks the folders for a jail's caches. Two overlays must not share
// a layer, so each jail locks the first that is free. Without one, it runs with
// caches that do not last.
func claimCaches(dir string, setup *jail.Setup) (release func()) {
	const maxLayers = 16
	if dir == "" || os.MkdirAll(filepath.Join(dir, "native"), 0o700) != nil {
		return func() {}
	}
	dir, _ = plan.Trace(filepath.Join(dir, "native"))
	setup.Shared = filepath.Join(dir, "shared")
	for i := range maxLayers {
		layers := filepath.Join(dir, "layers"+strconv.Itoa(i))
		lock := flock.New(layers + ".lock")
		if locked, _ := lock.TryLock(); locked {
			setup.Layers = layers
			return func() { _ = lock.Close() }
		}
	}
	return func() {}
}

// refusal gives the cause and the remedy for a jail that did not start, by the
// kernel's settings in the folder sysctl.
func refusal(err error, sysctl string) error {
	set := func(name, value string) bool {
		text, _ := os.ReadFile(filepath.Join(sysctl, name))
		return strings.TrimSpace(string(text)) == value
	}
	persist := func(setting string) string {
		return fmt.Sprintf("  echo %s | sudo tee /etc/sysctl.d/60-polycode.conf && sudo sysctl --system", setting)
	}
	denied := errors.Is(err, os.ErrPermission)
	var remedy string
	switch {
	case errors.Is(err, syscall.ENOSYS) && !jail.KernelAtLeast(5, 14):
		remedy = "It needs Linux 5.14 or later."
	case errors.Is(err, syscall.ENOSPC):
		remedy = "User namespaces are switched off or used up. Allow more:\n" + persist("user.max_user_namespaces=15000")
	case denied && set("kernel/unprivileged_userns_clone", "0"):
		remedy = "User namespaces are switched off for ordinary users. Switch them on:\n" + persist("kernel.unprivileged_userns_clone=1")
	case denied && set("kernel/apparmor_restrict_unprivileged_userns", "1") && !inContainer():
		program, _ := os.Executable()
		remedy = "AppArmor denies user namespaces to programs without a profile. Give poly one:\n" +
			"  echo 'abi <abi/4.0>, profile poly " + strings.ReplaceAll(strconv.Quote(program), "'", `'\''`) + " flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/poly\n" +
			"  sudo apparmor_parser -r /etc/apparmor.d/poly"
	case denied || errors.Is(err, syscall.ENOSYS):
		remedy = "User namespaces are refused here, as in a default container. Start the container with\n" +
			"  --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
	default:
		remedy = "Run poly doctor to see what works on this machine."
	}
	return fmt.Errorf("the native sandbox cannot start: %w\n%s\nOr use --sandbox docker, or --sandbox local to run commands unconfined", err, remedy)
}

func inContainer() bool {
	_, docker := os.Stat("/.dockerenv")
	_, podman := os.Stat("/run/.containerenv")
	return docker == nil || podman == nil
}
