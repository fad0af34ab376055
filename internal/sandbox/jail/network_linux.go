package jail

import (
	"errors"
	"io"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// network is the jail's only interface: loopback.
type network struct {
	mu    sync.Mutex
	added map[netip.Addr]bool
}

type inetSocket interface {
	io.Closer
	syscall.Conn
}

func withSocket(family int, use func(fd int) error) error {
	fd, err := unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return use(fd)
}

func (n *network) start() error {
	n.added = map[netip.Addr]bool{}
	lo, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	lo.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return withSocket(unix.AF_INET, func(fd int) error { return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, lo) })
}

// makeLocal gives loopback one more address.
func (n *network) makeLocal(addr netip.Addr) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if addr.IsLoopback() || n.added[addr] {
		return nil
	}
	n.added[addr] = true
	if addr.Is6() {
		request := struct {
			addr          [16]byte
			prefix, index uint32
		}{addr.As16(), 128, 1}
		return withSocket(unix.AF_INET6, func(fd int) error {
			if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), unix.SIOCSIFADDR, uintptr(unsafe.Pointer(&request))); errno != 0 {
				return errno
			}
			// The kernel finishes an IPv6 address in the background.
			for start := time.Now(); ; time.Sleep(time.Millisecond) {
				err := unix.Bind(fd, &unix.SockaddrInet6{Addr: request.addr})
				if !errors.Is(err, unix.EADDRNOTAVAIL) || time.Since(start) > 10*time.Second {
					return err
				}
			}
		})
	}
	alias, err := unix.NewIfreq("lo:" + strconv.Itoa(len(n.added)))
	if err != nil {
		return err
	}
	return withSocket(unix.AF_INET, func(fd int) error {
		return errors.Join(
			alias.SetInet4Addr(addr.AsSlice()), unix.IoctlIfreq(fd, unix.SIOCSIFADDR, alias),
			alias.SetInet4Addr([]byte{255, 255, 255, 255}), unix.IoctlIfreq(fd, unix.SIOCSIFNETMASK, alias))
	})
}

func (n *network) open(kind socketKind, addr netip.AddrPort) (inetSocket, error) {
	if kind == dialTCP {
		conn, err := net.DialTimeout("tcp", addr.String(), 30*time.Second)
		if err != nil {
			return nil, err
		}
		return conn.(*net.TCPConn), nil
	}
	if err := n.makeLocal(addr.Addr()); err != nil {
		return nil, err
	}
	if kind == listenUDP {
		return net.ListenUDP("udp", net.UDPAddrFromAddrPort(addr))
	}
	return net.ListenTCP("tcp", net.TCPAddrFromAddrPort(addr))
}
