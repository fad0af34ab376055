package undo

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"

	"polycode/internal/tree"
)

// A kind is what stands at a path. The numbers are stored.
type kind uint8

const (
	absent kind = iota
	file
	link
	folder
	unsaved // too large, unreadable or special; its digest only tells versions apart
	ignored // whatever it is, git ignores it
)

// A state is all that undo restores of a path.
type state struct {
	Kind   kind        `json:"kind,omitzero"`
	Mode   fs.FileMode `json:"mode,omitzero"`
	Digest digest      `json:"digest,omitzero"` // of a file's content or a link's target
}

func (s state) hasContent() bool { return s.Kind == file || s.Kind == link }

func (d digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

func (d *digest) UnmarshalText(text []byte) error {
	raw, err := hex.AppendDecode(nil, text)
	copy(d[:], raw)
	return err
}

// A stamp sums up a path and what the system records about it. While it stays
// the same, so does the content.
type stamp uint64

const (
	noStamp    stamp = 0
	entryStamp stamp = 1 // marks an entry of the history
)

func stampOf(dir, name string, info tree.Info) stamp {
	var room [256]byte
	b := append(append(append(room[:0], dir...), '/'), name...)
	for _, n := range [...]uint64{info.Inode, uint64(info.Size), uint64(info.Modified), uint64(info.Changed), uint64(info.Mode)} {
		b = binary.LittleEndian.AppendUint64(b, n)
	}
	return max(stamp(xxhash.Sum64(b)), entryStamp+1)
}

// settled reports whether a later write would change a file's stamp. One in the
// same tick of the file system's clock would not.
func settled(info tree.Info) bool {
	tick := 50 * time.Millisecond
	if info.Changed%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second
	}
	return time.Since(time.Unix(0, info.Changed)) > tick
}

// A sighting is a path's state, and the stamp that vouches for it, if any.
type sighting struct {
	state
	stamp  stamp
	shared bool // the file has other names
}

// A camera records the states of paths, and saves their content.
type camera struct {
	log     *log
	maxFile int64
	maxLog  int64 // past it, nothing more is saved
}

var readBuffers = sync.Pool{New: func() any { return new([]byte) }}

// look records name in the open folder h, whose path is dir. It reads the
// content only if neither last nor the log knows it by its stamp.
func (c camera) look(h tree.Handle, dir, name string, last sighting) (sighting, error) {
	info, err := h.Info(name)
	switch {
	case isGone(err):
		return sighting{}, nil
	case errors.Is(err, fs.ErrPermission):
		return sighting{state: state{Kind: unsaved}}, nil
	case err != nil:
		return last, err
	case info.Mode.IsDir():
		return sighting{state: state{Kind: folder, Mode: info.Mode.Perm()}}, nil
	}
	s := stampOf(dir, name, info)
	if s == last.stamp {
		return last, nil
	}
	now := sighting{state{Kind: file, Mode: info.Mode.Perm()}, s, info.Links > 1}
	if info.Mode.Type() == fs.ModeSymlink {
		now.state = state{Kind: link}
	}
	var known bool
	if now.Digest, known = c.log.recall(s); known {
		return now, nil
	}
	if !settled(info) {
		now.stamp = noStamp
	}
	buffer := readBuffers.Get().(*[]byte)
	defer readBuffers.Put(buffer)
	switch err := c.read(h, name, info, buffer); {
	case err == nil:
		now.Digest, err = c.log.put(now.stamp, *buffer)
		return now, err
	case errors.Is(err, errNotSaved), errors.Is(err, fs.ErrPermission), errors.Is(err, tree.ErrNotRegular), isGone(err):
		now.state = state{Kind: unsaved}
		binary.LittleEndian.PutUint64(now.Digest[:], uint64(s))
		return now, nil
	default:
		return last, err
	}
}

var errNotSaved = errors.New("not saved")

func (c camera) read(h tree.Handle, name string, info tree.Info, buffer *[]byte) error {
	if info.Mode.Type() == fs.ModeSymlink {
		target, err := h.Readlink(name)
		*buffer = append((*buffer)[:0], target...)
		if errors.Is(err, syscall.EINVAL) { // no longer a link
			return errNotSaved
		}
		return err
	}
	if _, size := c.log.status(); !info.Mode.IsRegular() || info.Size > c.maxFile || size > c.maxLog {
		return errNotSaved
	}
	r, err := h.File(name)
	if err != nil {
		return err
	}
	defer r.Close()
	if r.Size > c.maxFile {
		return errNotSaved
	}
	*buffer = slices.Grow((*buffer)[:0], int(r.Size))[:r.Size]
	n, err := r.ReadAt(*buffer, 0)
	*buffer = (*buffer)[:n]
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// lookAt is look for a path from root. What lies behind a link is absent.
func (c camera) lookAt(root, rel string) (state, error) {
	h, err := tree.OpenHandle(root)
	if err != nil {
		return state{}, err
	}
	dir, name := split(rel)
	for step := range strings.FieldsFuncSeq(dir, isSlash) {
		next, err := h.Folder(step)
		h.Close()
		switch {
		case isGone(err):
			return state{}, nil
		case errors.Is(err, fs.ErrPermission):
			return state{Kind: unsaved}, nil
		case err != nil:
			return state{}, err
		}
		h = next
	}
	defer h.Close()
	now, err := c.look(h, dir, name, sighting{})
	return now.state, err
}

func isSlash(r rune) bool { return r == '/' }

// split is path.Split without the slash.
func split(rel string) (dir, name string) {
	i := strings.LastIndexByte(rel, '/')
	return rel[:max(i, 0)], rel[i+1:]
}

// isGone reports whether err means that the name is not, or no longer, what was asked for.
func isGone(err error) bool {
	return err != nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP) || errors.Is(err, tree.ErrReplaced))
}
