package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The errors of a Store.
var (
	ErrBusy     = errors.New("the conversation is open in another poly; close that one, or add --fork")
	ErrNotFound = errors.New("no such conversation in this project; see poly sessions")
)

// Store is a folder of conversations.
type Store struct{ Dir string }

// Info describes a stored conversation.
type Info struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
}

// Create returns a new log, which reaches the disk with its first record.
func (s Store) Create() Log { return &fileLog{dir: filepath.Join(s.Dir, NewID())} }

// Open takes a conversation for writing.
func (s Store) Open(id string) (Log, error) {
	log, err := s.take(id)
	if err != nil {
		return nil, err
	}
	if err := log.load(); err != nil {
		return nil, errors.Join(err, log.Close())
	}
	return log, nil
}

// Fork returns a new conversation that starts as a copy of another.
func (s Store) Fork(id string) (Log, error) {
	records, err := s.Read(id)
	if err != nil {
		return nil, err
	}
	log := &fileLog{dir: filepath.Join(s.Dir, NewID()), records: records}
	for _, r := range records {
		if err := log.Append(r); err != nil { // a gap reads back as one
			return nil, errors.Join(err, log.Close(), os.RemoveAll(log.dir))
		}
	}
	return log, nil
}

// Read returns a conversation's records, even while it is being written.
func (s Store) Read(id string) ([]Record, error) {
	records, err := s.read(id, nil)
	loadImages(filepath.Join(s.Dir, id), records)
	return records, err
}

// Delete removes a conversation that nobody has open.
func (s Store) Delete(id string) error {
	log, err := s.take(id)
	if err != nil {
		return err
	}
	// Windows cannot remove what is open.
	return errors.Join(log.Close(), os.RemoveAll(log.dir))
}

// List returns the conversations, the most recently written first.
func (s Store) List() ([]Info, error) {
	all, err := s.untitled()
	var begun []Info
	for _, info := range all {
		if title, ok := s.title(info.ID); ok {
			info.Title = title
			begun = append(begun, info)
		}
	}
	return begun, err
}

// title is not ok for a log in which nothing was said, such as a review's.
// One that cannot be read still counts; opening it tells why.
func (s Store) title(id string) (title string, ok bool) {
	said := func(r Record) bool { return r.Kind == KindMessage }
	records, err := s.read(id, said)
	return Title(records), err != nil || slices.ContainsFunc(records, func(r Record) bool { return said(r) || r.Kind == KindGap })
}

// Find returns the one id that starts with prefix; for "", the most recent.
func (s Store) Find(prefix string) (string, error) {
	all, err := s.untitled()
	if err != nil {
		return "", err
	}
	if prefix == "" {
		for _, info := range all {
			if _, ok := s.title(info.ID); ok {
				return info.ID, nil
			}
		}
		return "", ErrNotFound
	}
	all = slices.DeleteFunc(all, func(info Info) bool { return !strings.HasPrefix(info.ID, prefix) })
	switch {
	case len(all) == 0:
		return "", ErrNotFound
	case len(all) > 1:
		return "", fmt.Errorf("%d conversations start with %q; give more of the id", len(all), prefix)
	}
	return all[0].ID, nil
}

func (s Store) untitled() ([]Info, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []Info
	for _, entry := range entries {
		if info, err := s.stat(entry.Name()); err == nil {
			all = append(all, Info{ID: entry.Name(), Updated: info.ModTime()})
		}
	}
	slices.SortFunc(all, func(a, b Info) int { return b.Updated.Compare(a.Updated) })
	return all, nil
}

func (s Store) stat(id string) (fs.FileInfo, error) {
	if id == "" || strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		return nil, ErrNotFound
	}
	info, err := os.Stat(filepath.Join(s.Dir, id, logName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	}
	return info, err
}

func (s Store) take(id string) (*fileLog, error) {
	if _, err := s.stat(id); err != nil {
		return nil, err
	}
	log := &fileLog{dir: filepath.Join(s.Dir, id)}
	return log, log.acquire()
}

func (s Store) read(id string, enough func(Record) bool) ([]Record, error) {
	if _, err := s.stat(id); err != nil {
		return nil, err
	}
	file, err := os.Open(filepath.Join(s.Dir, id, logName))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	records, _, err := readRecords(file, enough)
	return records, err
}
