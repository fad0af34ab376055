package jail

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// markLimit is a resource limit that the kernel no longer applies. It holds the
// ID of the command that a process descends from, and seccomp keeps it there.
const markLimit = unix.RLIMIT_LOCKS

// families tracks the commands and reaps all that ends in the jail.
type families struct {
	report func(reply)

	mu      sync.Mutex
	started *sync.Cond
	leaders map[int]uint64 // by process
	last    uint64         // the last command that was asked for
	living  int            // commands started since no process was alive
	newest  uint64         // the last of those
}

func newFamilies(report func(reply), police bool) *families {
	f := &families{report: report, leaders: map[int]uint64{}, last: 1}
	f.started = sync.NewCond(&f.mu)
	go f.reap()
	if police {
		go f.police()
	}
	return f
}

// idle returns the last command if no process is alive, else 0.
func (f *families) idle() uint64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.idleLocked()
}

func (f *families) idleLocked() uint64 {
	var info unix.Siginfo
	if f.living > 0 && unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT|unix.WALL, nil) != unix.ECHILD {
		return 0
	}
	f.living = 0
	return f.last
}

// start marks and starts a command, and answers before its exit can be reported.
func (f *families) start(id uint64, spawn func() (int, error), answer func(reply, error, ...int)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last = id
	mark, pid := lowered(markLimit, unix.RLIM_INFINITY), 0
	mark.Cur = id
	err := unix.Setrlimit(markLimit, mark)
	if err == nil {
		pid, err = spawn()
	}
	if err == nil {
		f.leaders[pid], f.newest = id, id
		f.living++
		f.started.Broadcast()
	}
	answer(reply{ID: id, Idle: f.idleLocked()}, err)
}

func (f *families) awaitProcesses() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.living == 0 {
		f.started.Wait()
	}
}

func (f *families) reap() {
	for {
		f.awaitProcesses()
		var status unix.WaitStatus
		pid, _ := unix.Wait4(-1, &status, unix.WALL, nil)
		if pid > 0 && status.Stopped() { // it asked the init to trace it
			_ = unix.Kill(pid, unix.SIGKILL)
			continue
		}
		f.mu.Lock()
		r := reply{ID: f.leaders[pid], Code: status.ExitStatus(), Idle: f.idleLocked()}
		delete(f.leaders, pid)
		if status.Signaled() {
			r.Code = 128 + int(status.Signal())
		}
		if r.ID != 0 || r.Idle != 0 {
			f.report(r)
		}
		f.mu.Unlock()
	}
}

// processes lists all but the init.
func processes() (pids []int) {
	entries, _ := os.ReadDir(rootFolder + "/proc")
	for _, entry := range entries {
		if pid, _ := strconv.Atoi(entry.Name()); pid > 1 {
			pids = append(pids, pid)
		}
	}
	return pids
}

// family lists a command's processes.
func family(id uint64) []int {
	return slices.DeleteFunc(processes(), func(pid int) bool {
		var mark unix.Rlimit
		return unix.Prlimit(pid, markLimit, nil, &mark) != nil || mark.Cur != id
	})
}

// gitGrace is how long git may take to remove its lock files.
const gitGrace = time.Second

// endGit lets each git among pids remove its lock files, which SIGKILL would
// leave in the way of every later git. The others are stopped meanwhile, so
// that no command line goes on to its next step.
func endGit(pids []int) {
	noGit := func(pid int) bool {
		stat, _ := os.ReadFile(rootFolder + "/proc/" + strconv.Itoa(pid) + "/stat")
		_, state, named := strings.Cut(string(stat), " (git) ")
		return !named || strings.HasPrefix(state, "Z")
	}
	gits := slices.DeleteFunc(slices.Clone(pids), noGit)
	if len(gits) == 0 {
		return
	}
	for _, pid := range pids {
		_ = unix.Kill(pid, unix.SIGSTOP)
	}
	for _, pid := range gits {
		_ = unix.Kill(pid, unix.SIGTERM)
		_ = unix.Kill(pid, unix.SIGCONT)
	}
	for start := time.Now(); len(gits) > 0 && time.Since(start) < gitGrace; gits = slices.DeleteFunc(gits, noGit) {
		time.Sleep(time.Millisecond)
	}
}

// kill ends a command's family, and returns what idle does.
func (f *families) kill(id uint64) uint64 {
	endGit(family(id))
	f.mu.Lock()
	if f.living == 1 && f.newest == id {
		_ = unix.Kill(-1, unix.SIGKILL) // one step, which no fork outruns
	}
	f.mu.Unlock()
	// Stop them all first: a killed process frees a slot for the others to fill.
	stopped := map[int]bool{}
	const patience = 5 * time.Second // for a process that waits for a device
	for start := time.Now(); time.Since(start) < patience; {
		members, known := family(id), len(stopped)
		for _, pid := range members {
			_ = unix.Kill(pid, unix.SIGSTOP)
			stopped[pid] = true
		}
		if len(members) == 0 {
			break
		}
		if len(stopped) == known || time.Since(start) > patience/5 {
			for _, pid := range members {
				_ = unix.Kill(pid, unix.SIGKILL)
			}
			time.Sleep(time.Millisecond)
		}
	}
	return f.idle()
}

// police stands in for the process limit where the kernel has none for root.
func (f *families) police() {
	for {
		f.awaitProcesses()
		time.Sleep(50 * time.Millisecond)
		tasks := 0
		for _, pid := range processes() {
			var stat unix.Stat_t
			if unix.Stat(rootFolder+"/proc/"+strconv.Itoa(pid)+"/task", &stat) == nil {
				tasks += int(stat.Nlink) - 2
			}
		}
		if tasks > MaxProcesses {
			_ = unix.Kill(-1, unix.SIGKILL)
		}
	}
}
