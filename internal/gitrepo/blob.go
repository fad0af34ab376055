package gitrepo

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"sort"
	"strings"
)

const (
	// MaxBlob is the largest object that ReadBlob returns.
	MaxBlob = 16 << 20
	// maxDeltaChain is git's own limit.
	maxDeltaChain = 4095
)

var errBadObject = errors.New("damaged or too large")

// ReadBlob returns the text that an index entry records, checked against its
// hash. It reads this repository's own objects only: alternates, like links,
// could name another project's.
func (r *Repo) ReadBlob(e IndexEntry) ([]byte, error) {
	root, err := os.OpenRoot(r.CommonDir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	data, err := looseObject(root, e.ID)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = packedObject(root, e.ID)
	}
	if err == nil && blobID(data, len(e.ID)) != e.ID {
		err = errBadObject
	}
	if err != nil {
		return nil, fmt.Errorf("git's copy of %s: %w", e.Path, err)
	}
	return data, nil
}

func looseObject(root *os.Root, id string) ([]byte, error) {
	name := hex.EncodeToString([]byte(id))
	f, _, err := openObjectFile(root, "objects/"+name[:2]+"/"+name[2:])
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := inflate(f)
	_, data, _ = bytes.Cut(data, []byte{0})
	return data, err
}

func inflate(r io.Reader) ([]byte, error) {
	z, err := zlib.NewReader(r)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(z, MaxBlob+1))
	if len(data) > MaxBlob {
		return nil, errBadObject
	}
	return data, err
}

func packedObject(root *os.Root, id string) ([]byte, error) {
	packs, err := root.Open("objects/pack/.") // the dot keeps a FIFO from being opened
	if err != nil {
		return nil, err
	}
	defer packs.Close()
	names, _ := packs.Readdirnames(0)
	for _, name := range names {
		if base, ok := strings.CutSuffix(name, ".idx"); ok {
			if data, err := fromPack(root, "objects/pack/"+base, id); !errors.Is(err, fs.ErrNotExist) {
				return data, err
			}
		}
	}
	return nil, fs.ErrNotExist
}

func fromPack(root *os.Root, base, id string) ([]byte, error) {
	index, _, err := openObjectFile(root, base+".idx")
	if err != nil {
		return nil, err
	}
	defer index.Close()
	offset, ok := packOffset(index, id)
	if !ok {
		return nil, fs.ErrNotExist
	}
	pack, _, err := openObjectFile(root, base+".pack")
	if err != nil {
		return nil, err
	}
	defer pack.Close()

	const offsetDelta, refDelta = 6, 7
	var deltas [][]byte
	for held := 0; ok && len(deltas) <= maxDeltaChain && held <= 4*MaxBlob; {
		head := bytesAt(pack, offset, 64)
		_, n := binary.Uvarint(head[:10]) // the type and size
		if n <= 0 {
			break
		}
		kind, next := head[0]>>4&7, offset
		switch kind {
		case offsetDelta:
			back, used := offsetVarint(head[n:])
			next, n, ok = offset-back, n+used, back > 0
		case refDelta:
			next, ok = packOffset(index, string(head[n:n+len(id)]))
			n += len(id)
		}
		data, err := inflate(io.NewSectionReader(pack, offset+int64(n), math.MaxInt32))
		if kind != offsetDelta && kind != refDelta {
			for i := len(deltas) - 1; i >= 0 && err == nil; i-- {
				data, err = applyDelta(data, deltas[i])
			}
			return data, err
		}
		deltas, held, offset, ok = append(deltas, data), held+len(data), next, ok && err == nil
	}
	return nil, errBadObject
}

// bytesAt reads n bytes. What cannot be read is zero, which the hash exposes.
func bytesAt(f *os.File, offset int64, n int) []byte {
	data := make([]byte, n)
	_, _ = f.ReadAt(data, offset)
	return data
}

// packOffset looks an object up in a pack's index, of version 2.
func packOffset(index *os.File, id string) (int64, bool) {
	const names, large = 8 + 256*4, 1 << 31
	size, count := int64(len(id)), int64(binary.BigEndian.Uint32(bytesAt(index, names-4, 4)))
	i, found := sort.Find(int(count), func(i int) int {
		return strings.Compare(id, string(bytesAt(index, names+int64(i)*size, len(id))))
	})
	offsets := names + count*(size+4)
	offset := int64(binary.BigEndian.Uint32(bytesAt(index, offsets+4*int64(i), 4)))
	if offset >= large {
		offset = int64(binary.BigEndian.Uint64(bytesAt(index, offsets+4*count+8*(offset-large), 8)))
	}
	return offset, found && offset > 0
}

func applyDelta(base, delta []byte) ([]byte, error) {
	r := bytes.NewBuffer(delta)
	for range 2 { // the sizes before and after
		if _, err := binary.ReadUvarint(r); err != nil {
			return nil, errBadObject
		}
	}
	var out []byte
	for r.Len() > 0 && len(out) <= MaxBlob {
		op, _ := r.ReadByte()
		if op < 0x80 {
			out = append(out, r.Next(int(op))...)
			continue
		}
		var fields uint64 // four bytes of offset, then three of size
		for i := range 7 {
			if op>>i&1 == 1 {
				b, _ := r.ReadByte()
				fields |= uint64(b) << (8 * i)
			}
		}
		from, size := fields&0xffffffff, fields>>32
		if size == 0 {
			size = 0x10000
		}
		if from+size > uint64(len(base)) {
			return nil, errBadObject
		}
		out = append(out, base[from:from+size]...)
	}
	if len(out) > MaxBlob {
		return nil, errBadObject
	}
	return out, nil
}
