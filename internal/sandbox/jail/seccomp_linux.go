package jail

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// program is classic BPF over a struct seccomp_data.
type program []unix.SockFilter

// Offsets in that struct. An argument's is that of its low half.
const (
	callNumber = 0
	callArch   = 4
	argument0  = 16
	argument1  = 24
	argument2  = 32
)

func load(offset uint32) program {
	return program{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func verdict(action uint32) program { return program{{Code: unix.BPF_RET, K: action}} }
func fail(errno unix.Errno) program { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// when runs parts if the loaded word passes a test against any of the values.
func when(test uint16, values []uint32, parts ...program) (p program) {
	body := slices.Concat(parts...)
	for i, value := range values {
		p = append(p, unix.SockFilter{Code: unix.BPF_JMP | test, K: value, Jt: uint8(len(values) - 1 - i)})
	}
	p[len(p)-1].Jf = uint8(len(body))
	return append(p, body...)
}

func is(value uint32, parts ...program) program { return when(unix.BPF_JEQ, []uint32{value}, parts...) }

// filter refuses the calls that reach what no namespace covers, or that open
// large parts of the kernel which builds and tests do without.
func filter(arch uint32) program {
	const x32 = 0x40000000
	pass, refuse := verdict(unix.SECCOMP_RET_ALLOW), fail(unix.EPERM)
	return slices.Concat(
		load(callArch), is(arch, load(callNumber),
			when(unix.BPF_JGE, []uint32{x32}, fail(unix.ENOSYS)),
			// Programs do without these. The arguments of clone3 cannot be checked.
			when(unix.BPF_JEQ, []uint32{unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER}, fail(unix.ENOSYS)),
			when(unix.BPF_JEQ, []uint32{
				unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD,
				unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_PIVOT_ROOT, unix.SYS_OPEN_TREE, unix.SYS_MOVE_MOUNT, unix.SYS_FSOPEN,
				unix.SYS_FSPICK, unix.SYS_MOUNT_SETATTR, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_SYSLOG, unix.SYS_QUOTACTL, unix.SYS_ACCT,
				unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE, unix.SYS_DELETE_MODULE, unix.SYS_KEXEC_LOAD, unix.SYS_REBOOT,
				unix.SYS_SWAPON, unix.SYS_SWAPOFF,
			}, refuse),
			when(unix.BPF_JEQ, []uint32{unix.SYS_CLONE, unix.SYS_UNSHARE}, load(argument0), when(unix.BPF_JSET, []uint32{unix.CLONE_NEWUSER}, refuse), pass),
			is(unix.SYS_IOCTL, load(argument1), when(unix.BPF_JEQ, []uint32{unix.TIOCSTI, unix.TIOCLINUX}, refuse), pass),
			// Other families, such as vsock, lead out of the network namespace.
			when(unix.BPF_JEQ, []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR}, load(argument0),
				when(unix.BPF_JEQ, []uint32{unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK}, pass), fail(unix.EAFNOSUPPORT)),
			is(unix.SYS_SETRLIMIT, load(argument0), is(markLimit, refuse), pass),
			is(unix.SYS_PRLIMIT64, load(argument1), is(markLimit, load(argument2), is(0, load(argument2+4), is(0, pass)), refuse), pass),
			pass,
		),
		verdict(unix.SECCOMP_RET_KILL_PROCESS),
	)
}

// applySeccomp confines the calling thread.
func applySeccomp() error {
	arch, ok := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64, "riscv64": unix.AUDIT_ARCH_RISCV64}[runtime.GOARCH]
	if !ok {
		return fmt.Errorf("there is no filter for %s", runtime.GOARCH)
	}
	p := filter(arch)
	prog := unix.SockFprog{Len: uint16(len(p)), Filter: &p[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&prog))); errno != 0 {
		return errno
	}
	return nil
}
