package mcpconfig

import (
	"encoding/csv"
	"path"
	"slices"
	"strings"
)

// DockerFlag is a flag of `docker run`. Name has its dashes.
type DockerFlag struct {
	Name, Value string
	// HostPath is the file or folder that the flag takes from the host, and
	// Volume the named volume that it takes from the engine.
	HostPath, Volume string
	Writes           bool
}

// String spells the flag as one word, which docker cannot read in another way.
func (f DockerFlag) String() string {
	if f.Value == "" && listed(dockerSwitches, f.Name) {
		return f.Name
	}
	return f.Name + "=" + f.Value
}

const dockerSwitches = "-d -i -t -P -q --detach --interactive --tty --publish-all --quiet --rm --init --privileged --read-only " +
	"--sig-proxy --no-healthcheck --oom-kill-disable --use-api-socket --disable-content-trust --help " +
	"-T --no-TTY --no-tty --no-deps --build --quiet-* --remove-orphans --service-ports --use-aliases" // compose's

func docker(w *walk, name text, args []text) {
	if strings.HasSuffix(name.s, "-compose") {
		args = append([]text{{"compose", name.at}}, args...)
	}
	global, operands := grammar{valued: "*", switches: "-D -v -r --debug --tls --tlsverify --version --help --remote"}.scan(args)
	for _, f := range global {
		if listed("-H -c -r --host --context --config --url --connection --remote --address", f.name) {
			w.givesHost(f.at, f.name+" chooses another engine")
		}
	}
	for _, p := range w.env {
		w.assigned = append(w.assigned, p.key)
	}
	for _, variable := range w.assigned {
		if listed(engineChoice, strings.ToUpper(variable.s)) {
			w.givesHost(variable.at, variable.s+" chooses another engine")
		}
	}
	if len(operands) > 0 && operands[0].s == "container" {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return
	}
	verb := operands[0]
	if w.strict() && listed("compose stack service cp build buildx builder plugin volume context swarm save load export import image", verb.s) {
		w.refuse(RuleDockerFiles, verb.at, "docker %s reaches the host's files; use docker run", verb.s)
	}
	composed := verb.s == "compose"
	if composed {
		if _, operands = (grammar{valued: "*", switches: "--all-resources --compatibility --dry-run"}).scan(operands[1:]); len(operands) == 0 {
			return
		}
		verb = operands[0]
	}
	if !listed("run create exec", verb.s) {
		return
	}
	flags, operands := grammar{valued: "*", switches: dockerSwitches}.scan(operands[1:])
	launch := Launch{Tool: name.s + " " + verb.s}
	var entrypoint []text
	for _, f := range flags {
		launch.Flags = append(launch.Flags, w.dockerFlag(name, f))
		if f.name == "--entrypoint" && f.value != "" {
			entrypoint = []text{{f.value, f.at}}
		}
	}
	if len(operands) > 0 && verb.s == "run" && name.s == "docker" {
		launch.Registry, launch.Package, launch.Args = Images, operands[0].s, strs(operands[1:])
	}
	if verb.s != "exec" && !composed {
		w.fetches(launch)
	}
	if len(operands) < 2 {
		return
	}
	// The images of runtimes pass arguments that are no command to the runtime.
	if image, _, _ := strings.Cut(path.Base(operands[0].s), ":"); entrypoint == nil && programNamed(operands[1].s) == nil && programNamed(image) != nil {
		entrypoint = []text{{image, operands[0].at}}
	}
	w.run(append(entrypoint, operands[1:]...))
}

func (w *walk) givesHost(at int, why string) {
	w.refuse(RuleDockerHost, at, "%s, which gives the container this machine; remove it", why)
}

func (w *walk) dockerFlag(name text, f flag) DockerFlag {
	out := DockerFlag{Name: f.name, Value: f.value}
	value := strings.ToLower(f.value)
	switch f.name {
	case "--privileged", "--use-api-socket":
		if !listed("false f 0", value) {
			w.givesHost(f.at, f.name+" is set")
		}
	case "--cap-add", "--device", "--device-cgroup-rule", "--gpus", "--volumes-from", "--cgroup-parent", "--rootfs", "--volume-driver":
		w.givesHost(f.at, f.name+" is set")
	case "--security-opt":
		if !listed("no-new-privileges no-new-privileges:true no-new-privileges=true", value) {
			w.givesHost(f.at, f.name+" changes the confinement")
		}
	case "--network", "--net", "--pid", "--ipc", "--uts", "--userns", "--cgroupns":
		if slices.ContainsFunc(commaFields(value), func(s string) bool { return listed("host container:* ns:*", strings.TrimPrefix(s, "name=")) }) {
			w.givesHost(f.at, f.name+" shares a namespace")
		}
	case "--health-cmd":
		w.inline(name, f.name, f.at)
	case "-e", "--env":
		variable, value, assigns := strings.Cut(f.value, "=")
		w.checkAssignment(text{variable, f.at}, value)
		if !assigns && w.protects(variable) && !slices.ContainsFunc(w.env, func(p pair) bool { return p.key.s == variable }) {
			w.refuseProtected("an argument", text{variable, f.at})
		}
	case "--env-file", "--label-file", "--cidfile":
		out.HostPath, out.Writes = f.value, f.name == "--cidfile"
	case "-v", "--volume":
		out.readVolume()
	case "--mount":
		if out.readMount() {
			w.givesHost(f.at, "--mount configures a volume's driver")
		}
	}
	if out.HostPath != "" && exposesHost(out.HostPath) {
		w.givesHost(f.at, f.name+" mounts the root, a system folder or the engine's socket")
	} else if out.HostPath != "" && w.strict() {
		w.refuse(RuleDockerFiles, f.at, "%s reaches the host's files; remove it, or use a named volume", f.name)
	}
	return out
}

// commaFields splits as docker does, where quotes may surround a field.
func commaFields(s string) []string {
	fields, err := csv.NewReader(strings.NewReader(s)).Read()
	if err != nil {
		return strings.Split(s, ",")
	}
	return fields
}

// readVolume reads SOURCE:TARGET[:OPTIONS], or a lone TARGET.
func (f *DockerFlag) readVolume() {
	spec, drive := f.Value, 0
	if len(spec) > 2 && spec[1] == ':' && strings.Contains(spec[2:], ":") && strings.ContainsAny(spec[2:3], `/\`) {
		drive = 2
	}
	source, target, found := strings.Cut(spec[drive:], ":")
	switch source = spec[:drive] + source; {
	case !found || source == "":
	case source[0] != '.' && madeOf(source, "_.-"):
		f.Volume = source
	default:
		f.HostPath = source
	}
	f.Writes = !slices.Contains(strings.Split(target[strings.LastIndexByte(target, ':')+1:], ","), "ro")
}

// readMount reads the fields of --mount, and reports whether they configure a
// volume's driver, which can then bind any path.
func (f *DockerFlag) readMount() (driver bool) {
	kind, source := "volume", ""
	f.Writes = true
	for _, field := range commaFields(f.Value) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(field), "="); strings.ToLower(key) {
		case "type":
			kind = strings.ToLower(value)
		case "source", "src":
			source = value
		case "readonly", "ro":
			f.Writes = value != "" && !listed("true t 1", strings.ToLower(value))
		case "volume-opt", "volume-driver":
			driver = true
		}
	}
	if kind == "volume" {
		f.Volume = source
	} else if !listed("tmpfs image", kind) {
		f.HostPath = source
	}
	return driver
}

// exposesHost reports a path through which a container controls the host.
func exposesHost(source string) bool {
	p := strings.ToLower(strings.ReplaceAll(source, `\`, "/"))
	if len(p) >= 2 && p[1] == ':' {
		p = "/" + p[2:]
	}
	p = path.Clean(p)
	if strings.Trim(p, "./") == "" {
		return p != "." && p != ".."
	}
	return listed("/var /var/lib /run /var/run /etc /boot /proc /sys /dev /proc/* /sys/* /dev/* /run/user /run/user/* /host_mnt /pipe/* "+
		"/var/lib/docker* /var/lib/containerd* /run/docker* /var/run/docker* /run/containerd* /var/run/containerd* /run/podman* /var/run/podman*", p) ||
		listed("docker.sock docker.sock.raw podman.sock containerd.sock .docker", path.Base(p)) || strings.Contains(p, "/.docker/")
}
