//go:build unix

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
	"polycode/internal/sandbox/plan"
	"polycode/internal/sandbox/seatbelt"
	"polycode/redact"
)

// furnish makes the commands' home and temporary folders and their environment.
// Seatbelt cannot mount, so the home is another folder, with links to what the
// plan shows of the real one.
func (r *seatbeltRun) furnish(p Policy) error {
	home, tmp, caches := r.scratch+"/home", r.scratch+"/tmp", r.scratch+"/cache"
	if p.CacheDir != "" {
		caches, _ = plan.Trace(filepath.Join(p.CacheDir, "seatbelt"))
	}
	for _, dir := range []string{home, tmp, caches} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, rule := range r.planner.Base {
		rel, inside := strings.CutPrefix(rule.Path, r.planner.Home+"/")
		// What lies below an earlier link is out of the root, and there already.
		if !inside || rule.Access == plan.Hidden || root.MkdirAll(filepath.Dir(rel), 0o700) != nil {
			continue
		}
		switch rule.Access {
		case plan.Replaced:
			err = root.WriteFile(rel, rule.Content, 0o600)
		case plan.Cache:
			_ = os.Mkdir(filepath.Join(caches, rule.Name), 0o700) // unless it is there
			err = root.Symlink(filepath.Join(caches, rule.Name), rel)
		case plan.Scratch:
			err = root.MkdirAll(rel, 0o700)
		default:
			err = root.Symlink(rule.Path, rel)
		}
		if err != nil {
			return err
		}
	}
	// The system's folders hold the user's disk and the machine's keychain.
	r.rules = append([]plan.Rule{{Path: "/System/Volumes/Data"}, {Path: "/Library/Keychains"}}, r.planner.Base...)
	slices.SortStableFunc(r.rules, func(a, b plan.Rule) int { return strings.Compare(a.Path, b.Path) })
	r.rules = append(r.rules, plan.Rule{Path: r.scratch + "/git", Access: plan.ReadOnly},
		plan.Rule{Path: home, Access: plan.Writable}, plan.Rule{Path: tmp, Access: plan.Writable}, plan.Rule{Path: caches, Access: plan.Writable})

	env := slices.Concat(r.relay.Env(), r.planner.Env, []string{
		"HOME=" + home, "TMPDIR=" + tmp,
		// Java reads none of the above, and its default sockets do not count as localhost.
		fmt.Sprintf(`JAVA_TOOL_OPTIONS=-Djava.net.preferIPv4Stack=true "-Duser.home=%s" "-Djava.io.tmpdir=%s" -Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=%d`, home, tmp, r.relay.ProxyPort()),
		"NODE_USE_ENV_PROXY=1",
		// The repository's config is shown as it is, and these need the host.
		"GIT_CONFIG_COUNT=3", "GIT_CONFIG_KEY_0=commit.gpgsign", "GIT_CONFIG_KEY_1=tag.gpgsign", "GIT_CONFIG_KEY_2=core.fsmonitor",
		"GIT_CONFIG_VALUE_0=false", "GIT_CONFIG_VALUE_1=false", "GIT_CONFIG_VALUE_2=false",
	})
	for name := range strings.FieldsSeq("XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME GOPATH GOCACHE GOMODCACHE CARGO_HOME GRADLE_USER_HOME npm_config_cache PIP_CACHE_DIR UV_CACHE_DIR") {
		if rel, ok := strings.CutPrefix(os.Getenv(name), r.planner.Home+"/"); ok {
			env = append(env, name+"="+filepath.Join(home, rel))
		}
	}
	r.host.env = p.confinedEnv(env...)
	return nil
}

// showGitFiles writes what the plan makes for git where commands can only read it.
func (r *seatbeltRun) showGitFiles(now *plan.Protection) error {
	if now == r.shown {
		return nil
	}
	dir := r.scratch + "/git"
	shim := filepath.Join(dir, plan.ShimFolder, "git")
	errs := []error{os.RemoveAll(shim), os.MkdirAll(filepath.Dir(shim), 0o700)}
	for name, content := range now.GitFiles {
		errs = append(errs, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	if now.GitShim != nil {
		errs = append(errs, os.WriteFile(shim, now.GitShim, 0o700))
	}
	err := errors.Join(errs...)
	if err == nil {
		r.shown = now
	}
	return err
}

// profile returns the profile for a command that has the given protection.
func (s *seatbeltBox) profile(ctx context.Context, protection []plan.Rule) (seatbelt.Profile, error) {
	r, ws := s.run, s.policy.Workspace
	p := seatbelt.Profile{
		Rules: slices.Clone(r.rules), Loopback: r.loopback, Closed: r.hostPorts,
		Open: append(r.relay.LoopbackPorts(), r.relay.ProxyPort()), Certificates: r.relay.AllowsAny(),
	}
	masks, err := ws.Masks(ctx)
	if err != nil {
		return p, err
	}
	masked := map[string]bool{}
	for _, m := range masks.Hidden {
		masked[ws.Abs(m.Path)] = true
	}
	for _, rule := range protection {
		// Git cannot do without its config, so that is hidden only for a secret.
		if rule.Access == plan.Replaced && !masked[rule.Path] {
			if note := rule.Path + " holds a credential, so it is hidden and git will fail in the sandbox. Move the credential to a credential helper."; !configHoldsSecret(rule.Path) {
				rule.Access = plan.Frozen
			} else if !slices.Contains(s.notes, note) {
				s.notes = append(s.notes, note)
			}
		}
		p.Rules = append(p.Rules, rule)
	}
	// A profile cannot change, so it names the likeliest secrets in advance.
	for _, dir := range slices.Compact([]string{ws.Root(), ws.Dir()}) {
		for _, name := range []string{".env", ".env.local"} {
			path := filepath.Join(dir, name)
			if _, err := os.Lstat(path); err != nil && ws.Named(ctx, path) != nil {
				p.Unborn = append(p.Unborn, path)
			}
		}
	}
	return p, nil
}

func configHoldsSecret(file string) bool {
	settings, err := gitrepo.ReadConfig(file)
	return err != nil || slices.ContainsFunc(settings, func(s gitrepo.Setting) bool {
		return s.Name == "extraheader" || redact.SecretName(s.Name) || redact.SecretValue(s.Value) || redact.SecretValue(s.Subsection) || hasLogin(s.Value) || hasLogin(s.Subsection)
	})
}

// hasLogin reports whether text is a web address whose user name is long enough to be a token.
func hasLogin(text string) bool {
	const shortestToken = 20
	_, rest, _ := strings.Cut(text, "://")
	host, _, _ := strings.Cut(rest, "/")
	return strings.LastIndexByte(host, '@') >= shortestToken
}
