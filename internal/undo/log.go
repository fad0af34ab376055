package undo

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
)

const (
	logName    = "checkpoints"
	lockName   = "use.lock"
	logMagic   = "polyundo"
	logVersion = 1
	headerSize = len(logMagic) + 4
)

var errMissing = errors.New("the saved copy is missing or damaged")

// A digest names content: the first half of its SHA-256.
type digest [16]byte

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:])
}

// An extent is where compressed content lies in the log.
type extent struct {
	offset int64
	size   uint32
}

// A log is the one file that holds a project's checkpoints: a header, then
// frames that any process may append. A kill can only tear the last frame, and
// the next writer cuts that off.
type log struct {
	path string
	// opened holds the stamps that the file had when it was opened. The map
	// never changes, so a comparison of every file waits for no lock.
	opened atomic.Pointer[func() map[stamp]digest]

	mu      sync.Mutex
	file    *os.File // nil until refresh, and after a failure
	closed  bool
	epoch   int // counts openings: content seen in an earlier one may be gone
	end     int64
	frames  [][]record
	content map[digest]extent // the zero extent is in pending
	stamps  map[stamp]digest  // the later ones
	pending frame
}

// refresh reads what other processes have appended, and starts afresh if the
// file was pruned or deleted.
func (l *log) refresh() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return fs.ErrClosed
	}
	if l.file != nil {
		named, err := os.Stat(l.path)
		held, heldErr := l.file.Stat()
		if err == nil && heldErr == nil && os.SameFile(named, held) && held.Size() >= l.end {
			return l.catchUp(held.Size())
		}
		l.drop()
	}
	err := l.open()
	if err != nil {
		l.drop()
	}
	return err
}

func (l *log) open() (err error) {
	if l.file, err = os.OpenFile(l.path, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	info, err := l.file.Stat()
	if err != nil {
		return err
	}
	got := header()
	if info.Size() < int64(headerSize) {
		_, err = l.file.WriteAt(got, 0)
	} else {
		_, err = l.file.ReadAt(got, 0)
	}
	switch version := binary.LittleEndian.Uint32(got[len(logMagic):]); {
	case err != nil:
		return err
	case string(got[:len(logMagic)]) != logMagic:
		return fmt.Errorf("%s is damaged; delete it to start again", l.path)
	case version > logVersion:
		return fmt.Errorf("%s has format version %d, from a newer poly; upgrade poly", l.path, version)
	}
	l.epoch++
	l.end, l.frames, l.pending = int64(headerSize), nil, frame{}
	l.content, l.stamps = nil, nil
	err = l.catchUp(info.Size())
	frames := l.frames
	opened := sync.OnceValue(func() map[stamp]digest { return indexStamps(make(map[stamp]digest, countRecords(frames)), frames) })
	l.opened.Store(&opened)
	l.stamps = map[stamp]digest{}
	return err
}

func header() []byte { return binary.LittleEndian.AppendUint32([]byte(logMagic), logVersion) }

// catchUp takes in the whole frames between l.end and size.
func (l *log) catchUp(size int64) error {
	for l.end < size {
		records, err := readRecords(l.file, l.end)
		if records == nil || l.end+frameSize(records) > size {
			return err
		}
		l.take(records)
	}
	return nil
}

// take adds the frame at l.end.
func (l *log) take(records []record) {
	if l.content != nil {
		indexContent(l.content, l.end, records)
	}
	if l.stamps != nil {
		indexStamps(l.stamps, [][]record{records})
	}
	l.frames, l.end = append(l.frames, records), l.end+frameSize(records)
}

// extents is made on first use: a checkpoint that finds no change has none.
func (l *log) extents() map[digest]extent {
	if l.content == nil {
		l.content = make(map[digest]extent, countRecords(l.frames))
		offset := int64(headerSize)
		for _, records := range l.frames {
			offset = indexContent(l.content, offset, records)
		}
	}
	return l.content
}

func (l *log) drop() {
	if l.file != nil {
		_ = l.file.Close()
		l.file = nil
	}
}

func (l *log) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drop()
	l.closed = true
}

// status returns the epoch and the size, pending content included.
func (l *log) status() (epoch int, size int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.epoch, l.end + int64(len(l.pending.body))
}

// recall returns the saved content of the file that had a stamp.
func (l *log) recall(s stamp) (digest, bool) {
	if d, ok := (*l.opened.Load())()[s]; ok {
		return d, true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	d, ok := l.stamps[s]
	return d, ok
}

var packBuffers = sync.Pool{New: func() any { return new([]byte) }}

// put saves data, unless it is there already, as the content of a stamp. It is
// on disk after the next flush.
func (l *log) put(s stamp, data []byte) (digest, error) {
	r := record{stamp: s, digest: digestOf(data)}
	l.mu.Lock()
	_, saved := l.extents()[r.digest]
	l.mu.Unlock()
	var packed []byte
	if !saved {
		buffer := packBuffers.Get().(*[]byte)
		defer packBuffers.Put(buffer)
		*buffer = pack(*buffer, data)
		packed = *buffer
	} else if s == noStamp {
		return r.digest, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return r.digest, fs.ErrClosed
	}
	if !saved {
		l.extents()[r.digest] = extent{}
	}
	if l.pending.add(r, packed); l.pending.full() {
		return r.digest, l.write()
	}
	return r.digest, nil
}

func (l *log) flush() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.write()
}

// write appends the pending frame.
func (l *log) write() (err error) {
	if l.file == nil {
		return fs.ErrClosed
	}
	if len(l.pending.records) == 0 {
		return nil
	}
	defer func() {
		if err != nil {
			l.drop()
		}
	}()
	lock := flock.New(filepath.Join(filepath.Dir(l.path), "append.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	info, err := l.file.Stat()
	if err == nil {
		err = l.catchUp(info.Size())
	}
	if err == nil && l.end < info.Size() {
		err = l.file.Truncate(l.end)
	}
	if err == nil {
		_, err = l.pending.writeAt(l.file, l.end)
	}
	if err == nil {
		l.take(slices.Clone(l.pending.records))
		l.pending.reset()
	}
	return err
}

// sync makes what was flushed survive a power cut.
func (l *log) sync() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.write(); err != nil {
		return err
	}
	return l.file.Sync()
}

// packed returns flushed content as it is stored.
func (l *log) packed(d digest) ([]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := l.extents()[d]
	if at.size == 0 {
		return nil, errMissing
	}
	packed := make([]byte, at.size)
	_, err := l.file.ReadAt(packed, at.offset)
	return packed, err
}

// get returns flushed content, checked against its digest.
func (l *log) get(d digest) ([]byte, error) {
	packed, err := l.packed(d)
	if err != nil {
		return nil, err
	}
	if data, ok := unpack(packed); ok && digestOf(data) == d {
		return data, nil
	}
	return nil, errMissing
}

func (l *log) entryDigests() (entries []digest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, records := range l.frames {
		for _, r := range records {
			if r.stamp == entryStamp {
				entries = append(entries, r.digest)
			}
		}
	}
	return entries
}
