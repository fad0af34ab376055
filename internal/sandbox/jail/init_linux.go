package jail

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Main serves as a jail's init and exits, if this process was started as one.
func Main() {
	if len(os.Args) != 1 || os.Args[0] != initName || os.Getpid() != 1 {
		return
	}
	// Only the threads made for it may leave the first mount namespace.
	runtime.LockOSThread()
	w, err := newWire(os.NewFile(3, "jail"))
	if err != nil {
		os.Exit(1)
	}
	// An init that lasts keeps a heap of 1 MiB, not 4. Collecting earlier would slow its start.
	time.AfterFunc(100*time.Millisecond, func() { debug.SetGCPercent(25) })
	s := &server{wire: w}
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.serve()
	}()
	<-done
	endGit(processes())
	os.Exit(0)
}

// server is the state of an init.
type server struct {
	wire     *wire
	views    [viewCount]*view
	spawner  *spawner
	families *families
	network  network
}

func (s *server) serve() {
	for {
		var r request
		if s.wire.dec.Decode(&r) != nil {
			return
		}
		switch {
		case r.Setup != nil:
			s.answer(reply{ID: r.ID}, s.build(*r.Setup))
		case s.spawner == nil:
			return
		case r.Kill != 0:
			go func() { s.answer(reply{ID: r.ID, Idle: s.families.kill(r.Kill)}, nil) }()
		case r.Socket != 0:
			go s.openSocket(r)
		default:
			s.enforceAndSpawn(r)
		}
	}
}

func (s *server) answer(r reply, err error, fds ...int) {
	if err != nil {
		r.Err = err.Error()
		errors.As(err, &r.Errno)
	}
	if send(s.wire, r, fds...) != nil {
		s.wire.conn.Close() // which ends serve
	}
}

func (s *server) build(setup Setup) error {
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return err
	}
	// What poly's own parent left open must not reach commands.
	if err := unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return err
	}
	dropSignals()
	base, err := buildRoot(setup)
	if err != nil {
		return err
	}
	if err := s.network.start(); err != nil {
		return fmt.Errorf("starting the loopback network: %w", err)
	}
	for i := range s.views {
		if s.views[i], err = newView(base, i); err != nil {
			return fmt.Errorf("making a mount namespace: %w", err)
		}
	}
	s.families = newFamilies(func(r reply) { s.answer(r, nil) }, !base.limited)
	if err := unix.Setrlimit(unix.RLIMIT_NPROC, lowered(unix.RLIMIT_NPROC, MaxProcesses)); err != nil {
		return err
	}
	s.spawner, err = newSpawner(s.views[plainView], setup.Rules)
	return err
}

func lowered(resource int, to uint64) *unix.Rlimit {
	var limit unix.Rlimit
	_ = unix.Getrlimit(resource, &limit) // fails only for an unknown resource
	return &unix.Rlimit{Cur: min(limit.Cur, to), Max: min(limit.Max, to)}
}

// dropSignals removes the runtime's handlers: a signal from inside reaches an
// init only if it has one. SIGURG, by which Go preempts, does no harm.
func dropSignals() {
	var byDefault [4]uint64
	for signal := syscall.Signal(1); signal <= 64; signal++ {
		if signal != unix.SIGURG {
			_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&byDefault)), 0, 8, 0, 0)
		}
	}
}

func (s *server) enforceAndSpawn(r request) {
	var streams [3]*os.File
	for i, sent := range r.Streams {
		if sent {
			streams[i] = s.wire.take()
			defer streams[i].Close()
		}
	}
	idle, results := s.families.idle() != 0, make(chan error, viewCount)
	for i, v := range s.views {
		v.thread <- func() {
			if r.Rules != nil {
				v.rules = r.Rules[i]
			}
			results <- v.enforce(idle)
		}
	}
	if err := errors.Join(<-results, <-results); err != nil || r.Spawn == nil {
		s.answer(reply{ID: r.ID, Unsafe: err != nil}, err)
		return
	}
	v := s.views[plainView]
	if r.Spawn.Git {
		v = s.views[gitView]
	}
	s.families.start(r.ID, func() (int, error) { return s.spawner.spawn(v, *r.Spawn, streams) }, s.answer)
}

func (s *server) openSocket(r request) {
	socket, err := s.network.open(r.Socket, r.Addr)
	if err != nil {
		s.answer(reply{ID: r.ID}, err)
		return
	}
	defer socket.Close()
	raw, err := socket.SyscallConn()
	if err == nil {
		err = raw.Control(func(fd uintptr) { s.answer(reply{ID: r.ID, Socket: true}, nil, int(fd)) })
	}
	if err != nil {
		s.answer(reply{ID: r.ID}, err)
	}
}

// thread runs functions on an OS thread that nothing else uses, so that it can
// have namespaces and privileges of its own.
type thread chan func()

func newThread() thread {
	t := make(thread, 1)
	go func() {
		runtime.LockOSThread()
		for f := range t {
			f()
		}
	}()
	return t
}

func (t thread) run(f func() error) error {
	result := make(chan error, 1)
	t <- func() { result <- f() }
	return <-result
}
