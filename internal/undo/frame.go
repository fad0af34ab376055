package undo

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/pierrec/lz4/v4"
)

// A frame on disk is a count and a checksum, that many records, and then the
// content of the records in order. Numbers are little-endian. Opening a log
// reads the records alone.
const (
	prefixSize = 4 + 4
	recordSize = 8 + len(digest{}) + 4
	maxRecords = 4096
	fullBody   = 1 << 20
	// maxContent bounds what damaged bytes can make a reader allocate.
	maxContent = 1 << 30
)

// A record gives the content of a stamp.
type record struct {
	stamp  stamp
	digest digest
	size   uint32 // of the compressed content; 0 if an earlier record has it
}

// A frame is records that are appended together.
type frame struct {
	records []record
	body    []byte
}

func headSize(records int) int64 { return int64(prefixSize + records*recordSize) }

func (f *frame) add(r record, packed []byte) {
	r.size = uint32(len(packed))
	f.records, f.body = append(f.records, r), append(f.body, packed...)
}

func (f *frame) full() bool { return len(f.records) >= maxRecords || len(f.body) >= fullBody }

func (f *frame) reset() {
	f.records, f.body = f.records[:0], f.body[:0]
	if cap(f.body) > 2*fullBody {
		f.body = nil
	}
}

// writeAt returns where the frame ends.
func (f *frame) writeAt(w io.WriterAt, offset int64) (int64, error) {
	head := make([]byte, prefixSize, headSize(len(f.records)))
	for _, r := range f.records {
		head = binary.LittleEndian.AppendUint64(head, uint64(r.stamp))
		head = binary.LittleEndian.AppendUint32(append(head, r.digest[:]...), r.size)
	}
	binary.LittleEndian.PutUint32(head, uint32(len(f.records)))
	binary.LittleEndian.PutUint32(head[4:], crc32.ChecksumIEEE(head[prefixSize:]))
	if _, err := w.WriteAt(head, offset); err != nil {
		return 0, err
	}
	offset += int64(len(head))
	_, err := w.WriteAt(f.body, offset)
	return offset + int64(len(f.body)), err
}

func frameSize(records []record) int64 {
	size := headSize(len(records))
	for _, r := range records {
		size += int64(r.size)
	}
	return size
}

func countRecords(frames [][]record) (count int) {
	for _, records := range frames {
		count += len(records)
	}
	return count
}

// indexContent adds the frame at offset to an index, and returns where it ends.
func indexContent(index map[digest]extent, offset int64, records []record) int64 {
	offset += headSize(len(records))
	for _, r := range records {
		if r.size > 0 {
			index[r.digest] = extent{offset, r.size}
			offset += int64(r.size)
		}
	}
	return offset
}

func indexStamps(index map[stamp]digest, frames [][]record) map[stamp]digest {
	for _, records := range frames {
		for _, r := range records {
			if r.stamp > entryStamp {
				index[r.stamp] = r.digest
			}
		}
	}
	return index
}

// readRecords returns nil if the frame at offset is torn or damaged.
func readRecords(r io.ReaderAt, offset int64) ([]record, error) {
	var prefix [prefixSize]byte
	if _, err := r.ReadAt(prefix[:], offset); err != nil {
		return nil, unlessEOF(err)
	}
	count := binary.LittleEndian.Uint32(prefix[:])
	if count == 0 || count > maxRecords {
		return nil, nil
	}
	raw := make([]byte, int(count)*recordSize)
	if _, err := r.ReadAt(raw, offset+prefixSize); err != nil {
		return nil, unlessEOF(err)
	}
	if crc32.ChecksumIEEE(raw) != binary.LittleEndian.Uint32(prefix[4:]) {
		return nil, nil
	}
	records := make([]record, count)
	for i := range records {
		at := raw[i*recordSize:]
		records[i] = record{stamp(binary.LittleEndian.Uint64(at)), digest(at[8:]), binary.LittleEndian.Uint32(at[recordSize-4:])}
	}
	return records, nil
}

// pack compresses data in buffer's memory: its length, then an LZ4 block.
func pack(buffer, data []byte) []byte {
	buffer = binary.AppendUvarint(buffer[:0], uint64(len(data)))
	start, bound := len(buffer), lz4.CompressBlockBound(len(data))
	buffer = slices.Grow(buffer, bound)[:start+bound]
	n, _ := lz4.CompressBlock(data, buffer[start:], nil) // cannot fail with that much room
	return buffer[:start+n]
}

func unpack(packed []byte) (data []byte, ok bool) {
	size, start := binary.Uvarint(packed)
	if start <= 0 || size > maxContent {
		return nil, false
	}
	data = make([]byte, size)
	n, err := lz4.UncompressBlock(packed[start:], data)
	return data, size == 0 || err == nil && n == len(data)
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
