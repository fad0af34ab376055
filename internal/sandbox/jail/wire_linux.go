package jail

import (
	"bytes"
	"encoding/gob"
	"io"
	"net"
	"net/netip"
	"os"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"polycode/internal/sandbox/plan"
)

// Setup describes the part of a jail that never changes.
type Setup struct {
	Rules []plan.Rule // parents first
	// Shared and Layers are folders on the host for the caches that are not
	// seeded and for those that are. No other jail may use Layers meanwhile.
	// If they are empty, caches end with the jail.
	Shared, Layers string
}

// The views of the project, each a mount namespace.
const (
	plainView = iota
	gitView
	viewCount
)

// Rules holds the rules for commands that do not run git, and for those that do.
type Rules [viewCount][]plan.Rule

// Command is a program to start.
type Command struct {
	Argv, Env []string
	Dir       string
	Git       bool
}

type socketKind uint8

const (
	listenTCP socketKind = iota + 1
	listenUDP
	dialTCP
)

// request holds one operation. With none, it asks to enforce the rules.
type request struct {
	ID      uint64
	Setup   *Setup
	Rules   *Rules
	Spawn   *Command // after the rules are enforced
	Streams [3]bool  // which come with it as descriptors
	Kill    uint64   // the ID of a Spawn
	Socket  socketKind
	Addr    netip.AddrPort
}

// reply answers a request. A Spawn gets a second one when its command ends.
type reply struct {
	ID     uint64
	Err    string
	Errno  syscall.Errno
	Unsafe bool // the error left a rule unenforced
	Socket bool // a descriptor comes with it
	Code   int
	Idle   uint64 // no process is left of this Spawn or an earlier one
}

// wire carries messages and descriptors. It uses gob, since arguments and
// paths need not be UTF-8.
type wire struct {
	conn *net.UnixConn

	mu  sync.Mutex
	out bytes.Buffer
	enc *gob.Encoder

	dec      *gob.Decoder
	received []int
}

func newWire(socket *os.File) (*wire, error) {
	defer socket.Close()
	conn, err := net.FileConn(socket)
	if err != nil {
		return nil, err
	}
	w := &wire{conn: conn.(*net.UnixConn)}
	w.enc, w.dec = gob.NewEncoder(&w.out), gob.NewDecoder(w)
	return w, nil
}

func send[T request | reply](w *wire, message T, fds ...int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.out.Reset()
	if err := w.enc.Encode(message); err != nil {
		return err
	}
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	n, _, err := w.conn.WriteMsgUnix(w.out.Bytes(), rights, nil)
	if err == nil && n < w.out.Len() {
		_, err = w.conn.Write(w.out.Bytes()[n:])
	}
	return err
}

// Read feeds the decoder, and queues the descriptors that come along.
func (w *wire) Read(p []byte) (int, error) {
	var control [64]byte
	n, controlLen, _, _, err := w.conn.ReadMsgUnix(p, control[:])
	if err != nil || n == 0 {
		return 0, io.EOF
	}
	messages, _ := unix.ParseSocketControlMessage(control[:controlLen])
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		w.received = append(w.received, fds...)
	}
	return n, nil
}

// take returns the next descriptor, or nil if this process had no room for it.
func (w *wire) take() *os.File {
	if len(w.received) == 0 {
		return nil
	}
	fd := w.received[0]
	w.received = w.received[1:]
	return os.NewFile(uintptr(fd), "received")
}
