package jail

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// MaxProcesses bounds the processes and threads in one jail.
const MaxProcesses = 4096

// initName is the first argument of a process that is to be an init.
const initName = "polycode-sandbox"

// ErrGone is the error of a jail whose init has ended.
var ErrGone = errors.New("the sandbox has stopped")

// Error is a failure inside the init.
type Error struct {
	Text   string
	Errno  syscall.Errno
	Unsafe bool // a rule is not enforced, so the jail must be closed
}

func (e *Error) Error() string { return e.Text }
func (e *Error) Unwrap() error { return e.Errno }

// Jail is the host's end of one init. It is safe for concurrent use.
type Jail struct {
	wire   *wire
	init   *os.Process
	reaped chan struct{}

	mu      sync.Mutex
	last    uint64
	waiting map[uint64]chan answer // nil once the init is gone
	spawned uint64                 // the last Spawn
	idle    uint64
}

type answer struct {
	reply
	socket *os.File
}

// Start makes the namespaces. Follow it with Build.
func Start() (*Jail, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	far := os.NewFile(uintptr(pair[1]), "init")
	defer far.Close()
	w, err := newWire(os.NewFile(uintptr(pair[0]), "jail"))
	if err != nil {
		return nil, err
	}
	same := func(id int) []syscall.SysProcIDMap {
		return []syscall.SysProcIDMap{{ContainerID: id, HostID: id, Size: 1}}
	}
	process, err := os.StartProcess("/proc/self/exe", []string{initName}, &os.ProcAttr{
		Env:   []string{"GOMAXPROCS=3"}, // few, yet a blocked thread never holds the last
		Files: []*os.File{nil, nil, nil, far},
		Sys: &syscall.SysProcAttr{
			Setsid:      true,
			Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWNET | unix.CLONE_NEWUTS,
			UidMappings: same(os.Geteuid()), GidMappings: same(os.Getegid()),
			AmbientCaps: []uintptr{
				unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SETPCAP, unix.CAP_NET_ADMIN, unix.CAP_NET_BIND_SERVICE,
				unix.CAP_DAC_OVERRIDE, unix.CAP_DAC_READ_SEARCH, unix.CAP_FOWNER, unix.CAP_CHOWN, unix.CAP_SYS_RESOURCE,
			},
		},
	})
	if err != nil {
		w.conn.Close()
		return nil, err
	}
	j := &Jail{wire: w, init: process, reaped: make(chan struct{}), waiting: map[uint64]chan answer{}}
	go j.listen()
	return j, nil
}

func (j *Jail) listen() {
	for {
		var a answer
		if j.wire.dec.Decode(&a.reply) != nil {
			break
		}
		if a.Socket {
			a.socket = j.wire.take()
		}
		j.mu.Lock()
		j.idle = max(j.idle, a.Idle)
		if to := j.waiting[a.ID]; to != nil {
			to <- a
		} else {
			a.socket.Close()
		}
		j.mu.Unlock()
	}
	j.wire.conn.Close()
	_ = j.init.Kill()
	_, _ = j.init.Wait() // returns when every process inside has ended
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, to := range j.waiting {
		close(to)
	}
	j.waiting = nil
	close(j.reaped)
}

// ask sends a request. Call forget when no more answers are wanted.
func (j *Jail) ask(r request, fds ...int) (id uint64, answers chan answer, err error) {
	answers = make(chan answer, 2)
	j.mu.Lock()
	if j.waiting == nil {
		j.mu.Unlock()
		return 0, nil, ErrGone
	}
	j.last++
	r.ID, j.waiting[j.last] = j.last, answers
	if r.Spawn != nil {
		j.spawned = r.ID
	}
	j.mu.Unlock()
	if send(j.wire, r, fds...) != nil {
		_ = j.init.Kill() // the stream is broken; the answer is ErrGone
	}
	return r.ID, answers, nil
}

func (j *Jail) forget(id uint64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.waiting, id)
}

func receive(ctx context.Context, answers chan answer) (answer, error) {
	select {
	case <-ctx.Done():
		return answer{}, ctx.Err()
	case a, ok := <-answers:
		if !ok {
			return a, ErrGone
		} else if a.Err != "" {
			return a, &Error{a.Err, a.Errno, a.Unsafe}
		}
		return a, nil
	}
}

func (j *Jail) call(ctx context.Context, r request) (answer, error) {
	id, answers, err := j.ask(r)
	if err != nil {
		return answer{}, err
	}
	defer j.forget(id)
	return receive(ctx, answers)
}

// Build begins to make the file system, and returns a function that waits for that.
func (j *Jail) Build(s Setup) (wait func(context.Context) error) {
	id, answers, err := j.ask(request{Setup: &s})
	return func(ctx context.Context) error {
		if err == nil {
			_, err = receive(ctx, answers)
			j.forget(id)
		}
		return err
	}
}

// Enforce applies rules, to running processes too, or with nil the last ones
// again: a save by rename on the host undoes a mount.
func (j *Jail) Enforce(ctx context.Context, rules *Rules) error {
	_, err := j.call(ctx, request{Rules: rules})
	return err
}

// Process is a command with its descendants.
type Process struct {
	jail    *Jail
	id      uint64
	answers chan answer
}

// Spawn does as Enforce, then starts a command. A nil stream is the null
// device. Calls must not overlap.
func (j *Jail) Spawn(ctx context.Context, rules *Rules, c Command, streams [3]*os.File) (*Process, error) {
	r := request{Rules: rules, Spawn: &c}
	var fds []int
	for i, stream := range streams {
		if r.Streams[i] = stream != nil; r.Streams[i] {
			fds = append(fds, int(stream.Fd()))
		}
	}
	id, answers, err := j.ask(r, fds...)
	if err != nil {
		return nil, err
	}
	p := &Process{j, id, answers}
	if _, err := receive(ctx, answers); err != nil {
		j.forget(id)
		if ctx.Err() != nil {
			go p.Kill()
		}
		return nil, err
	}
	return p, nil
}

// Wait returns the exit code of the command itself. Call it once.
func (p *Process) Wait() (int, error) {
	defer p.jail.forget(p.id)
	a, err := receive(context.Background(), p.answers)
	return a.Code, err
}

// Kill returns when the command and its descendants have ended.
func (p *Process) Kill() { _, _ = p.jail.call(context.Background(), request{Kill: p.id}) }

// Idle reports whether no process is alive inside, bar the init.
func (j *Jail) Idle() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.idle == j.spawned || j.waiting == nil
}

// Gone reports whether the init has ended.
func (j *Jail) Gone() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.waiting == nil
}

// Close ends every process. It waits for them, but not for an empty jail's teardown.
func (j *Jail) Close() {
	if j.Idle() {
		_ = j.init.Kill()
		return
	}
	_ = j.wire.conn.CloseWrite() // the init lets git tidy up, and exits
	defer time.AfterFunc(2*gitGrace, func() { _ = j.init.Kill() }).Stop()
	<-j.reaped
}

func socket[T any](ctx context.Context, j *Jail, kind socketKind, addr netip.AddrPort, open func(*os.File) (T, error)) (none T, err error) {
	a, err := j.call(ctx, request{Socket: kind, Addr: addr})
	if err != nil {
		return none, err
	}
	if a.socket == nil {
		return none, syscall.EMFILE
	}
	defer a.socket.Close()
	return open(a.socket)
}

// Listen opens a TCP port inside.
func (j *Jail) Listen(addr netip.AddrPort) (net.Listener, error) {
	return socket(context.Background(), j, listenTCP, addr, net.FileListener)
}

// ListenPacket opens a UDP port inside.
func (j *Jail) ListenPacket(addr netip.AddrPort) (net.PacketConn, error) {
	return socket(context.Background(), j, listenUDP, addr, net.FilePacketConn)
}

// Dial connects to a TCP port inside.
func (j *Jail) Dial(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
	return socket(ctx, j, dialTCP, addr, net.FileConn)
}
