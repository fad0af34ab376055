package gitrepo

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
)

// maxIndex is the largest index that is read: some four million files.
const maxIndex = 512 << 20

var errBadIndex = errors.New("git's index is damaged or in an unknown format")

// IndexEntry is a path that git tracks.
type IndexEntry struct {
	Path string // slash-separated, from the top of the work tree
	ID   string // the object's hash, as raw bytes
	Mode uint32
}

// Index is git's list of tracked paths, without those only marked with
// `git add -N`. The files below a sparse index's folder entries are not in it.
type Index struct{ entries []IndexEntry }

// ReadIndex reads versions 2 to 4, split or not, with SHA-1 or SHA-256. A
// repository with no index yet has an empty one.
func (r *Repo) ReadIndex() (*Index, error) {
	root, err := os.OpenRoot(r.GitDir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	data, err := readObjectFile(root, "index", maxIndex)
	if errors.Is(err, fs.ErrNotExist) {
		return &Index{}, nil
	}
	if err != nil {
		return nil, err
	}
	// The file does not name its hash, but only one size makes it parse.
	for _, hashSize := range []int{sha1.Size, sha256.Size} {
		entries, link, ok := parseIndex(data, hashSize)
		if ok && link != nil {
			entries, ok = mergeSplitIndex(root, entries, link, hashSize)
		}
		if ok {
			return &Index{slices.DeleteFunc(entries, func(e IndexEntry) bool { return e.ID == "" })}, nil
		}
	}
	return nil, errBadIndex
}

// Lookup returns the entry for a path: the first, during a merge conflict.
func (x *Index) Lookup(path string) (IndexEntry, bool) {
	if i := x.search(path); i < len(x.entries) && x.entries[i].Path == path {
		return x.entries[i], true
	}
	return IndexEntry{}, false
}

// Under returns the entries below a folder, or all for "". The caller must not change them.
func (x *Index) Under(dir string) []IndexEntry {
	if dir == "" {
		return x.entries
	}
	return x.entries[x.search(dir+"/"):x.search(dir+"0")] // '0' follows '/'
}

func (x *Index) search(path string) int {
	i, _ := slices.BinarySearchFunc(x.entries, path, func(e IndexEntry, path string) int { return strings.Compare(e.Path, path) })
	return i
}

// Matches reports whether content is what the entry records, allowing for git's
// conversion of line endings. It never trusts timestamps.
func (e IndexEntry) Matches(content []byte) bool {
	return blobID(content, len(e.ID)) == e.ID || blobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), len(e.ID)) == e.ID
}

func blobID(content []byte, hashSize int) string {
	h := sha1.New()
	if hashSize == sha256.Size {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00%s", len(content), content)
	return string(h.Sum(nil))
}

// parseIndex returns the entries and the body of a split index's extension.
func parseIndex(data []byte, hashSize int) (entries []IndexEntry, link []byte, ok bool) {
	const (
		header, statSize, modeAt = 12, 40, 24
		extended, intentToAdd    = 0x4000, 0x2000
		nameLength               = 0xfff
	)
	if len(data) < header+hashSize || string(data[:4]) != "DIRC" {
		return nil, nil, false
	}
	version, count := binary.BigEndian.Uint32(data[4:]), int(binary.BigEndian.Uint32(data[8:]))
	if version < 2 || version > 4 || count < 0 || count > len(data)/(statSize+hashSize) {
		return nil, nil, false
	}
	rest, previous, pathBytes := data[header:len(data)-hashSize], "", 0
	entries = make([]IndexEntry, count)
	for i := range entries {
		at := statSize + hashSize + 2
		if len(rest) < at+2 {
			return nil, nil, false
		}
		flags, id := binary.BigEndian.Uint16(rest[at-2:]), rest[statSize:at-2]
		if flags&extended != 0 {
			if binary.BigEndian.Uint16(rest[at:])&intentToAdd != 0 {
				id = nil
			}
			at += 2
		}
		shared := ""
		if version == 4 {
			strip, n := offsetVarint(rest[at:])
			if n == 0 || strip > int64(len(previous)) {
				return nil, nil, false
			}
			shared, at = previous[:len(previous)-int(strip)], at+n
		}
		n := bytes.IndexByte(rest[at:], 0)
		end := at + n + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		if pathBytes += len(shared) + n; n < 0 || end > len(rest) || pathBytes > maxIndex || min(len(shared)+n, nameLength) != int(flags&nameLength) {
			return nil, nil, false
		}
		both := string(id) + shared + string(rest[at:at+n])
		entries[i] = IndexEntry{ID: both[:len(id)], Path: both[len(id):], Mode: binary.BigEndian.Uint32(rest[modeAt:])}
		rest, previous = rest[end:], entries[i].Path
	}
	for len(rest) >= 8 {
		name, size := string(rest[:4]), int64(binary.BigEndian.Uint32(rest[4:]))
		// An extension with a lower-case name must be understood.
		if size > int64(len(rest)-8) || (name[0] < 'A' || name[0] > 'Z') && name != "link" && name != "sdir" {
			return nil, nil, false
		}
		if name == "link" {
			link = rest[8 : 8+size]
		}
		rest = rest[8+size:]
	}
	return entries, link, len(rest) == 0
}

// mergeSplitIndex applies a split index's changes to the shared one it names.
func mergeSplitIndex(root *os.Root, changes []IndexEntry, link []byte, hashSize int) ([]IndexEntry, bool) {
	if len(link) < hashSize {
		return nil, false
	}
	if bytes.Equal(link[:hashSize], make([]byte, hashSize)) {
		return changes, true
	}
	data, err := readObjectFile(root, "sharedindex."+hex.EncodeToString(link[:hashSize]), maxIndex)
	entries, _, ok := parseIndex(data, hashSize)
	if err != nil || !ok {
		return nil, false
	}
	deleted, rest, ok := setBits(link[hashSize:], len(entries))
	replaced, _, ok2 := setBits(rest, len(entries))
	if !ok || !ok2 || len(replaced) > len(changes) {
		return nil, false
	}
	for n, i := range replaced {
		entries[i].ID, entries[i].Mode = changes[n].ID, changes[n].Mode
	}
	for _, i := range deleted {
		entries[i].ID = ""
	}
	entries = append(entries, changes[len(replaced):]...)
	slices.SortStableFunc(entries, func(a, b IndexEntry) int { return strings.Compare(a.Path, b.Path) })
	return entries, true
}

// setBits decodes an EWAH bitmap whose set bits must all lie below limit.
func setBits(data []byte, limit int) (set []int, rest []byte, ok bool) {
	if len(data) < 12 || int64(binary.BigEndian.Uint32(data[4:])) > int64(len(data)-12)/8 {
		return nil, nil, false
	}
	end := 8 + 8*int(binary.BigEndian.Uint32(data[4:]))
	at, literals := 0, uint64(0)
	for chunk := range slices.Chunk(data[8:end], 8) {
		word, repeat := binary.BigEndian.Uint64(chunk), uint64(1)
		if literals > 0 {
			literals--
		} else {
			word, repeat, literals = -(word & 1), word>>1&0xffffffff, word>>33
		}
		if repeat > uint64((limit-at+63)/64) {
			return nil, nil, false
		}
		for bit := range 64 * int(repeat) {
			if word>>(bit%64)&1 == 1 {
				set = append(set, at+bit)
			}
		}
		at += 64 * int(repeat)
	}
	return set, data[end+4:], len(set) == 0 || set[len(set)-1] < limit
}

// offsetVarint decodes the number format of index v4 and of offset deltas. It
// returns the bytes used, or 0.
func offsetVarint(data []byte) (value int64, n int) {
	for i, b := range data[:min(len(data), 8)] {
		value = value<<7 | int64(b&0x7f)
		if b < 0x80 {
			return value, i + 1
		}
		value++
	}
	return 0, 0
}

// openObjectFile opens a regular file of git's. It never waits on a FIFO.
func openObjectFile(root *os.Root, name string) (*os.File, int64, error) {
	f, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = f.Close()
		return nil, 0, fmt.Errorf("git's %s is not a regular file", name)
	}
	return f, info.Size(), nil
}

func readObjectFile(root *os.Root, name string, limit int64) ([]byte, error) {
	f, size, err := openObjectFile(root, name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if size > limit {
		return nil, fmt.Errorf("git's %s is over %d MiB", name, limit>>20)
	}
	data := make([]byte, size)
	_, err = io.ReadFull(f, data)
	return data, err
}
