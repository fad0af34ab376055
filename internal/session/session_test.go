package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"polycode/internal/llm"
)

const fixtureID = "abcdefgh23456789"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture returns a copy of the version 1 store, with the path and the content of its log.
func fixture(t testing.TB) (s Store, path string, content []byte) {
	s = Store{Dir: t.TempDir()}
	must(t, os.CopyFS(s.Dir, os.DirFS("testdata/v1")))
	path = filepath.Join(s.Dir, fixtureID, logName)
	content, err := os.ReadFile(path)
	must(t, err)
	return s, path, content
}

func said(text string) Record {
	return Record{Version: Version, Kind: KindMessage, Message: llm.UserText(text)}
}

func TestVersion1(t *testing.T) {
	s, _, _ := fixture(t)
	log, err := s.Fork(fixtureID)
	must(t, err)
	must(t, errors.Join(log.Close(), s.Delete(fixtureID)))
	records, err := s.Read(log.ID())
	must(t, err)
	got := Replay(records)
	if got.System != "You are poly." || len(got.Tools) != 1 || got.Model != "anthropic:test" || got.Cost != 0.75 || got.Context != 120 ||
		got.Usage != (llm.Usage{Input: 110, Output: 21, Cached: 50}) || got.Damaged != 0 || len(got.History) != 3 {
		t.Fatalf("%+v", got)
	}
	if string(got.History[1].Parts[0].State) != `{"signature":"abc"}` || string(images(got.History...)[0].Data) != "picture bytes" {
		t.Error("the signature or the image is lost")
	}
	if Title(records) != "Fix the logo" || len(Transcript(records)) != 3 {
		t.Errorf("title %q, %d messages", Title(records), len(Transcript(records)))
	}
}

func TestLogCutAtEachByte(t *testing.T) {
	s, path, content := fixture(t)
	for size := range len(content) {
		must(t, os.WriteFile(path, content[:size], 0o600))
		log, err := s.Open(fixtureID)
		must(t, err)
		must(t, errors.Join(log.Append(said("after")), log.Close()))
		records, err := s.Read(fixtureID)
		must(t, err)
		whole := bytes.Count(content[:size+1], []byte("\n"))
		if len(records) != whole+1 || Replay(records).Damaged > 0 || records[whole].Message.Text() != "after" {
			t.Fatalf("cut at %d: %d records, want %d", size, len(records), whole+1)
		}
	}
}

func TestDamageThatIsStillJSON(t *testing.T) {
	for _, key := range []string{`"history":`, `"system":`, `"input":{"path"`, `"call":`, `"role":"tool"`} {
		s, path, content := fixture(t)
		must(t, os.WriteFile(path, bytes.Replace(content, []byte(key), []byte(`"x`+key[1:]), 1), 0o600))
		records, err := s.Read(fixtureID)
		must(t, err)
		gaps := 0
		for _, r := range records {
			if r.Kind == KindGap {
				gaps++
			}
		}
		if gaps != 1 || !strings.HasPrefix(Replay(records).History[0].Text(), "Fix the logo") {
			t.Errorf("%s: %d gaps", key, gaps)
		}
	}
}

func TestLostImageBecomesANote(t *testing.T) {
	s, path, _ := fixture(t)
	must(t, os.RemoveAll(filepath.Join(filepath.Dir(path), "images")))
	records, err := s.Read(fixtureID)
	must(t, err)
	if got := Replay(records); got.Damaged != 1 || !strings.Contains(got.History[2].Parts[0].Result.Text, "no longer available") {
		t.Errorf("%+v", got)
	}
}

func TestNewerLogIsLeftAlone(t *testing.T) {
	s, path, content := fixture(t)
	content = append(content, `{"v":2,"type":"new"}`...)
	must(t, os.WriteFile(path, content, 0o600))
	_, err := s.Open(fixtureID)
	if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "upgrade") || !bytes.Equal(after, content) {
		t.Error(err)
	}
}

func TestOneHolder(t *testing.T) {
	s, _, _ := fixture(t)
	log, err := s.Open(fixtureID)
	must(t, err)
	if _, err := s.Open(fixtureID); !errors.Is(err, ErrBusy) || !errors.Is(s.Delete(fixtureID), ErrBusy) {
		t.Error(err)
	}
	must(t, errors.Join(log.Close(), s.Delete(fixtureID)))
	if _, err := s.Open("../" + filepath.Base(s.Dir)); !errors.Is(err, ErrNotFound) {
		t.Error(err)
	}
}

func TestLatestIsOneInWhichSomethingWasSaid(t *testing.T) {
	s, path, _ := fixture(t)
	must(t, os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0)))
	log := s.Create()
	defer log.Close()
	for _, step := range []struct {
		record Record
		want   string
	}{{Record{Version: Version, Kind: KindSpend, Cost: 1}, fixtureID}, {said("hello"), log.ID()}} {
		must(t, log.Append(step.record))
		id, errFind := s.Find("")
		all, err := s.List()
		if must(t, errors.Join(errFind, err)); id != step.want || all[0].ID != step.want {
			t.Errorf("found %s, listed %v, want %s", id, all, step.want)
		}
	}
}

func TestMarkdownFenceCannotBeClosed(t *testing.T) {
	if got := fenced("a\n````\nb"); got != "`````\na\n````\nb\n`````\n\n" {
		t.Errorf("%q", got)
	}
}

// Whatever a log holds, what is read from it can be used and stored again.
func FuzzReadRecords(f *testing.F) {
	_, _, content := fixture(f)
	f.Add(content)
	f.Add([]byte(`{"type":"history","history":[null]}` + "\n\x00\x00\n" + `{"type":"message","message":{"role":"tool","parts":[{}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		records, size, err := readRecords(bytes.NewReader(data), nil)
		if err != nil {
			return
		}
		history := llm.WithoutReasoning(llm.Repair(Replay(records).History))
		Markdown(history, strings.TrimSpace)
		Title(records)
		if _, err := json.Marshal(history); err != nil || size > int64(len(data))+1 {
			t.Errorf("size %d of %d: %v", size, len(data), err)
		}
	})
}
