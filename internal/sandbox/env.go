package sandbox

import (
	"os"
	"slices"
	"strings"

	"polycode/redact"
)

// unattended keeps programs from waiting for a pager, an editor or an answer.
// Git takes the message as it stands; any other editor fails at once.
var unattended = []string{
	"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat", "AWS_PAGER=",
	"EDITOR=false", "VISUAL=false", "GIT_EDITOR=true",
	"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "GH_PROMPT_DISABLED=1", "SSH_ASKPASS_REQUIRE=never",
	"DEBIAN_FRONTEND=noninteractive", "PIP_NO_INPUT=1", "COREPACK_ENABLE_DOWNLOAD_PROMPT=0", "TERM=dumb",
	// Their looks for an update would each raise a question about the network.
	"npm_config_update_notifier=false", "PIP_DISABLE_PIP_VERSION_CHECK=1",
}

func secret(name, value string, extra func(string) bool) bool {
	return redact.SecretName(name) || extra != nil && extra(name) || redact.SecretValue(value)
}

// Stripped returns the values of the variables that children do not get.
func Stripped(extra func(name string) bool) []string {
	var values []string
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value != "" && secret(name, value, extra) {
			values = append(values, value)
		}
	}
	return values
}

// inherited returns poly's environment without secrets.
func inherited(extra func(string) bool) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		// Git refuses to start if a pair that GIT_CONFIG_COUNT promises is gone.
		injected := name == "GIT_CONFIG_COUNT" || strings.HasPrefix(name, "GIT_CONFIG_KEY_") || strings.HasPrefix(name, "GIT_CONFIG_VALUE_")
		return injected || name == "GIT_SEQUENCE_EDITOR" || secret(name, value, extra)
	})
}

// granted returns the variables that sandbox.env names.
func (p Policy) granted() []string {
	var env []string
	for _, entry := range p.Env {
		if strings.Contains(entry, "=") {
			env = append(env, entry)
		} else if value, ok := os.LookupEnv(entry); ok {
			env = append(env, entry+"="+value)
		}
	}
	return env
}

// confinedEnv is the environment of a confined command: poly's own without
// secrets or pointers to the host's services, then the backend's variables,
// then those of sandbox.env.
func (p Policy) confinedEnv(backend ...string) []string {
	return mergeEnv(slices.DeleteFunc(inherited(p.Secret), hostOnly), unattended, backend, p.granted())
}

// hostOnly reports a variable that names something a confined command cannot
// reach, so that programs would fail on it rather than do without.
func hostOnly(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	switch strings.ToUpper(name) {
	case "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "FTP_PROXY", "NO_PROXY",
		"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "GPG_AGENT_INFO", "GPG_TTY",
		"DOCKER_HOST", "TMUX", "TMUX_PANE", "STY", "OLDPWD", "GIT_ASKPASS",
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE":
		return true
	}
	return slices.ContainsFunc([]string{"SSH_", "DBUS_", "GNOME_KEYRING_", "GIT_CONFIG"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

// mergeEnv joins lists of variables; the last value of a name wins.
func mergeEnv(lists ...[]string) []string {
	env := slices.Concat(lists...)
	place := make(map[string]int, len(env))
	merged := env[:0]
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		if i, ok := place[name]; ok && name != "" {
			merged[i] = entry
			continue
		}
		place[name] = len(merged)
		merged = append(merged, entry)
	}
	return merged
}
