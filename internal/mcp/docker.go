package mcp

import (
	"slices"
	"strings"

	"polycode/internal/sandbox/plan"
	"polycode/mcpconfig"
)

// volumePrefix marks a named volume among a grant's paths.
const volumePrefix = "volume:"

// planContainer writes `docker run` anew from the flags that were judged. The
// client runs on the host, so it is never the entry's own program.
func (m *Manager) planContainer(p *startPlan, image string) {
	p.engine = true
	p.argv = []string{"docker", "run", "--interactive", "--rm", "--cap-drop=ALL", "--security-opt=no-new-privileges"}
	passed := map[string]string{}
	for _, f := range p.launch.Flags {
		switch value, set := p.final.Env[f.Value]; {
		case slices.Contains([]string{"-i", "--interactive", "--rm", "-d", "--detach", "-t", "--tty", "--name", "--restart"}, f.Name):
			continue
		case f.HostPath != "":
			f = p.grantedMount(f)
		case f.Volume != "":
			p.needGrant(volumePrefix+f.Volume, f.Writes)
		case f.Name != "-e" && f.Name != "--env" || !set:
		case steersClient(f.Value):
			f.Value += "=" + value
		default:
			passed[f.Value] = value // a secret stays off the command line
		}
		p.argv = append(p.argv, f.String())
	}
	p.argv, p.final.Env = slices.Concat(p.argv, []string{"--", image}, p.launch.Args), passed
}

// steersClient reports a variable that would change what the docker client itself runs or reaches.
func steersClient(name string) bool {
	name = strings.ToUpper(name)
	return slices.Contains([]string{"PATH", "HOME", "USERPROFILE", "TMPDIR", "GODEBUG"}, name) || strings.HasSuffix(name, "_PROXY") ||
		slices.ContainsFunc([]string{"DOCKER_", "XDG_", "SSL_", "SSH_", "DBUS_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (p *startPlan) needGrant(path string, writes bool) {
	granted, flag := slices.Concat(p.Grant.Write, p.Grant.Read), "--read"
	if writes {
		granted, flag = p.Grant.Write, "--write"
	}
	if !slices.ContainsFunc(granted, func(dir string) bool { return plan.Within(dir, path) }) {
		p.block("its container would get "+path, "run "+p.server.command("grant", flag, shellWord(path)))
	}
}

// grantedMount checks the real path of a mount, and names that in the flag.
func (p *startPlan) grantedMount(f mcpconfig.DockerFlag) mcpconfig.DockerFlag {
	real, _ := plan.Trace(plan.Expand(f.HostPath, p.dir))
	p.needGrant(real, f.Writes)
	if strings.ContainsAny(real[min(2, len(real)):], `,:"`) {
		p.block("docker cannot mount a path with a comma, colon or quote in it", "move "+real)
	}
	if f.Name == "--mount" {
		f.Value = strings.ReplaceAll(f.Value+",", "="+f.HostPath+",", "="+real+",")
		f.Value = strings.TrimSuffix(f.Value, ",")
	} else {
		f.Value = real + strings.TrimPrefix(f.Value, f.HostPath)
	}
	return f
}
