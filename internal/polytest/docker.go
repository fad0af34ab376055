package polytest

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Engine is a real Docker engine that holds the test images.
type Engine struct {
	// Host is the value of DOCKER_HOST.
	Host string
	// Image has busybox, bash and git. Busybox has nothing else.
	Image, Busybox string
}

// Env returns the variables that lead poly to the engine.
func (e Engine) Env() []string { return []string{"DOCKER_HOST=" + e.Host} }

// Docker returns the engine that DOCKER_HOST names, or skips as Need does. The
// images are made from this machine's programs, so nothing is pulled.
func Docker(t testing.TB) Engine {
	t.Helper()
	e, err := engine()
	Need(t, "a Docker engine at DOCKER_HOST and a static busybox (see .ci/setup.d/docker.sh)", err)
	return e
}

// Run runs the docker client and returns its trimmed output.
func (e Engine) Run(t testing.TB, args ...string) string {
	t.Helper()
	out, err := e.command(args...).CombinedOutput()
	if err != nil {
		t.Fatalf("docker %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

func (e Engine) command(args ...string) *exec.Cmd {
	return exec.Command("docker", append([]string{"--host", e.Host}, args...)...)
}

var engine = sync.OnceValues(func() (Engine, error) {
	e := Engine{Host: os.Getenv("DOCKER_HOST"), Image: "polycode-test:git-1", Busybox: "polycode-test:busybox-1"}
	if e.Host == "" {
		return e, errors.New("DOCKER_HOST is not set")
	}
	if e.command("image", "inspect", e.Image, e.Busybox).Run() == nil {
		return e, nil
	}
	lock := flock.New(fmt.Sprintf("/tmp/polytest-images-%d.lock", os.Getuid()))
	if err := lock.Lock(); err != nil {
		return e, err
	}
	defer lock.Close()
	return e, errors.Join(e.importImage(e.Busybox), e.importImage(e.Image, "git", "bash"))
})

func (e Engine) importImage(tag string, programs ...string) error {
	if e.command("image", "inspect", tag).Run() == nil {
		return nil
	}
	archive, err := rootFS(programs)
	if err != nil {
		return err
	}
	cmd := e.command("import", "--change", "ENV PATH=/usr/bin:/bin", "-", tag)
	cmd.Stdin = archive
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("docker import: %w: %s", err, out)
	}
	return nil
}

// rootFS packs busybox, and the programs with their libraries.
func rootFS(programs []string) (*bytes.Buffer, error) {
	busybox, err := exec.LookPath("busybox")
	if err != nil {
		return nil, err
	}
	binary, err := elf.Open(busybox)
	if err != nil {
		return nil, err
	}
	defer binary.Close()
	if binary.Section(".interp") != nil {
		return nil, fmt.Errorf("%s is not static", busybox)
	}
	applets, err := exec.Command(busybox, "--list").Output()
	if err != nil {
		return nil, err
	}
	files := map[string]string{"/bin/busybox": busybox}
	for _, program := range programs {
		source, err := exec.LookPath(program)
		if err != nil {
			return nil, err
		}
		files[path.Join("/usr/bin", program)] = source
		libraries, _ := exec.Command("ldd", source).Output() // It fails for a static program.
		for word := range strings.FieldsSeq(string(libraries)) {
			if path.IsAbs(word) {
				files[word] = word
			}
		}
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	errs := []error{w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777})}
	for name, source := range files {
		data, err := os.ReadFile(source)
		errs = append(errs, err, w.WriteHeader(&tar.Header{Name: name[1:], Mode: 0o755, Size: int64(len(data))}))
		_, err = w.Write(data)
		errs = append(errs, err)
	}
	for applet := range strings.FieldsSeq(string(applets)) {
		if applet != "busybox" {
			errs = append(errs, w.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: "bin/" + applet, Linkname: "busybox"}))
		}
	}
	return &archive, errors.Join(append(errs, w.Close())...)
}
