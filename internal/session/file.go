package session

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"polycode/internal/store"
)

const logName = "log.jsonl"

// fileLog is a folder that holds the log, its lock and its images. A new one
// touches the disk at its first Append.
type fileLog struct {
	dir     string
	records []Record

	mu   sync.Mutex
	lock *flock.Flock
	file *os.File
	size int64 // where the last whole record ends
	line bytes.Buffer
}

func (l *fileLog) ID() string        { return filepath.Base(l.dir) }
func (l *fileLog) Records() []Record { return l.records }

func (l *fileLog) acquire() error {
	lock := flock.New(filepath.Join(l.dir, "lock"))
	if held, err := lock.TryLock(); err != nil {
		return err
	} else if !held {
		return ErrBusy
	}
	file, err := os.OpenFile(filepath.Join(l.dir, logName), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return errors.Join(err, lock.Close())
	}
	l.lock, l.file = lock, file
	return nil
}

func (l *fileLog) Append(r Record) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.write(r); err != nil {
		return fmt.Errorf("cannot save the conversation: %w; free some space there, or set XDG_STATE_HOME to a writable folder", err)
	}
	return nil
}

func (l *fileLog) write(r Record) error {
	if l.file == nil {
		if err := os.MkdirAll(l.dir, 0o700); err != nil {
			return err
		}
		if err := l.acquire(); err != nil {
			return err
		}
	}
	if err := saveImages(l.dir, r); err != nil {
		return err
	}
	l.line.Reset()
	encoder := json.NewEncoder(&l.line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return err
	}
	if _, err := l.file.WriteAt(l.line.Bytes(), l.size); err != nil {
		_ = l.file.Truncate(l.size) // failing that, the next record overwrites the piece
		return err
	}
	l.size += int64(l.line.Len())
	return nil
}

func (l *fileLog) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		return nil
	}
	return errors.Join(l.file.Close(), l.lock.Close())
}

// load reads the records and cuts off one that a crash left unfinished.
func (l *fileLog) load() (err error) {
	if l.records, l.size, err = readRecords(l.file, nil); err != nil {
		return err
	}
	loadImages(l.dir, l.records)
	if l.size == 0 {
		return l.file.Truncate(0)
	}
	if _, err := l.file.WriteAt([]byte{'\n'}, l.size-1); err != nil {
		return err
	}
	return l.file.Truncate(l.size)
}

// readRecords reads until enough says so, and returns where the last whole
// line ends, counting a missing final newline. A damaged line becomes a gap.
func readRecords(r io.Reader, enough func(Record) bool) (records []Record, size int64, err error) {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, 0, err
		}
		if len(line) == 0 {
			return records, size, nil
		}
		record, newer := Decode(line)
		if newer != nil {
			return nil, 0, newer
		}
		records = append(records, record)
		if record.Kind == KindGap && err != nil {
			return records, size, nil
		}
		size += int64(len(bytes.TrimSuffix(line, []byte{'\n'}))) + 1
		if enough != nil && enough(record) {
			return records, size, nil
		}
	}
}

func imagePath(dir, digest string) string { return filepath.Join(dir, "images", filepath.Base(digest)) }

// saveImages names each image by its content and stores it beside the log.
func saveImages(dir string, r Record) error {
	for _, image := range r.Images() {
		if image.Data == nil {
			continue
		}
		if image.Digest == "" {
			sum := sha256.Sum256(image.Data)
			image.Digest = hex.EncodeToString(sum[:])
		}
		path := imagePath(dir, image.Digest)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if err := store.WriteFile(path, image.Data); err != nil {
			return err
		}
	}
	return nil
}

// loadImages leaves Data nil where a file is gone; Replay deals with that.
func loadImages(dir string, records []Record) {
	for _, r := range records {
		for _, image := range r.Images() {
			if data, err := os.ReadFile(imagePath(dir, image.Digest)); err == nil {
				image.Data = data
			}
		}
	}
}
