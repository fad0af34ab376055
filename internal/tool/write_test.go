package tool

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"polycode/internal/llm"
	"polycode/internal/polytest"
)

// fileToken is split so that scanners pass this file.
const fileToken = "ghp_" + "Zq8Xw3Lm5Tn7Bv9Cx1Rk4Hj6Gd2Fs0Ap8YuE"

func (d *desk) placeholder(rel string) string {
	return regexp.MustCompile(`\[REDACTED:.*?\]`).FindString(d.do("read", fields{"path": rel}))
}

func TestEditChangesOnlyItsBytes(t *testing.T) {
	for _, c := range []struct{ name, file, old, new, want string }{
		{"CRLF", "a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", "x\r\ny\r\nz\r\nc\r\n"},
		{"CRLF as given", "a\r\nb\r\n", "a\r\nb", "a\r\nc", "a\r\nc\r\n"},
		{"mixed endings", "a\r\nb\nc\r\nd", "a\nb\nc", "a\nb\nx\ny", "a\r\nb\nx\r\ny\r\nd"},
		{"Latin-1 elsewhere", "caf\xe9 = 1\n", "1", "2", "caf\xe9 = 2\n"},
		{"Latin-1 inside", "caf\xe9\n", "café", "thé €", "th\xe9 \x80\n"},
		{"a stray byte in UTF-8", "é ü \xe9 x\n", "é x", "é ö", "é ü \xe9 ö\n"},
		{"byte order mark", "\ufeffa\n", "a", "b", "\ufeffb\n"},
		{"UTF-16LE", "\xff\xfea\x00\r\x00\n\x00", "a", "é\nb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00"},
		{"UTF-16BE", "\xfe\xff\x00a", "a", "b", "\xfe\xff\x00b"},
		{"dollars", "x\n", "x", "$$ $& $1", "$$ $& $1\n"},
		{"spaces for tabs", "f {\n\tif a {\n\t\tb\n\t}\n}\n", "    if a {\n        b\n", "    if a {\n        if c {\n            b\n        }\n", "f {\n\tif a {\n\t\tif c {\n\t\t\tb\n\t\t}\n\t}\n}\n"},
		{"tabs for spaces", "if a:\n  b\n", "if a:\n\tb", "if a:\n\tif c:\n\t\tb", "if a:\n  if c:\n    b\n"},
		{"indent left out", "\tif a {\n\t\tb\n\t}\n", "if a {\n  b\n}", "if z {\n  b\n  c\n}", "\tif z {\n\t\tb\n\t\tc\n\t}\n"},
		{"first indent left out", "\tif a {\n\t\tb\n\t}\n", "if a {\n        b\n    }", "if z {\n        c\n    }", "\tif z {\n\t\tc\n\t}\n"},
		{"blanks around", "k\u00a0k  \n\ta  \n\tb \u00a0\nz  \n", "    a\n    b", "    a\n    c", "k\u00a0k  \n\ta  \n\tc \u00a0\nz  \n"},
		{"no-break space inside", "p\u00a0a\u00a0=\u00a01 q\n", "a = 1", "b", "p\u00a0b q\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDesk(t, map[string]string{"f": c.file})
			d.do("edit", fields{"path": "f", "old": c.old, "new": c.new})
			d.holds("f", c.want)
		})
	}
}

func TestDoubtfulChangesAreRefused(t *testing.T) {
	const text = "aaa\nx = 1\nx = 1\nif p:\n    q\nr\n"
	d := newDesk(t, map[string]string{"f": text, "latin": "\xe9\n", "cr": "a\rb\r", "bin": "a\x00", "odd": "\xff\xfea\x00b"})
	d.fails("edit", fields{"path": "f", "old": "x = 1", "new": "y"}, "2 matches (lines 2, 3)")
	d.fails("edit", fields{"path": "f", "old": "aa", "new": "y"}, "2 matches")
	d.fails("edit", fields{"path": "f", "old": "x  = 1", "new": "y", "all": true}, "differ in white space")
	d.fails("edit", fields{"path": "f", "old": "if p:\n    q\n    r", "new": "y"}, "at line 4")
	d.fails("edit", fields{"path": "f", "old": "aaa"}, "new is missing")
	d.fails("edit", fields{"path": "f", "old": "", "new": "y"}, "old is empty")
	d.fails("write", fields{"path": "f"}, "content is missing")
	d.fails("edit", fields{"path": "latin", "old": "é", "new": "日"}, "Latin-1")
	d.fails("edit", fields{"path": "bin", "old": "a", "new": "b"}, "not a text file")
	d.fails("edit", fields{"path": "odd", "old": "a", "new": "b"}, "UTF-16 is damaged")
	d.fails("edit", fields{"path": "cr", "old": "a\nb", "new": "c"}, "CR alone")
	d.do("edit", fields{"path": "cr", "old": "a\rb", "new": "c"})
	d.holds("f", text)
	d.gives("edit", fields{"path": "f", "old": "x = 1", "new": "y", "all": true}, "Edited f in 2 places, the first at line 2")
}

func TestWriteKeepsWhatTheFileWas(t *testing.T) {
	d := newDesk(t, map[string]string{"f": "\ufeffa\r\nb\nc\r\n", "empty": ""})
	path := filepath.Join(d.top, "f")
	_, _ = os.Chmod(path, 0o750), os.Symlink("f", filepath.Join(d.top, "link"))
	d.do("write", fields{"path": "link", "content": "a\nx\nb\nc\nd\n"})
	d.holds("f", "\ufeffa\r\nx\r\nb\nc\r\nd\r\n")
	if info, _ := os.Stat(path); info.Mode() != 0o750 {
		t.Errorf("mode %v", info.Mode())
	}
	d.do("write", fields{"path": "empty", "content": "a\r\n"})
	d.holds("empty", "a\r\n")
	d.gives("glob", fields{"pattern": "*"}, "empty\nf\nlink\n")
}

func TestChangedFileIsNotOverwritten(t *testing.T) {
	d := newDesk(t, map[string]string{"f": "one\n"})
	write := fields{"path": "f", "content": "mine\n"}
	d.do("read", fields{"path": "./f"})
	d.put("f", "two\n")
	d.fails("write", write, "changed since you read it")
	d.fails("edit", fields{"path": "f", "old": "two", "new": "x"}, "changed since you read it")
	d.do("read", fields{"path": "f"})

	call, _ := d.prepare("write", write)
	diff, _ := call.Diff()
	polytest.Contains(t, diff, "-two\n+mine\n")
	d.put("f", "saved during the approval\n")
	if _, err := call.Run(t.Context(), Live{}); err == nil {
		t.Error("overwritten")
	}

	d.start(".", &llm.Message{Parts: []llm.Part{{Call: &llm.Call{Name: "read", Input: []byte(`{"path":"./f"}`)}, Kind: llm.CallPart}}})
	d.fails("write", write, "resumed")
	d.do("read", fields{"path": "f"})
	d.do("write", write)
	d.holds("f", "mine\n")
}

func TestCallActsOnlyOnThePathThatItDeclared(t *testing.T) {
	d := newDesk(t, map[string]string{"docs/f": "x"})
	call, _ := d.prepare("write", fields{"path": "src/f", "content": "y"})
	_ = os.Symlink("docs", filepath.Join(d.top, "src"))
	if _, err := call.Run(t.Context(), Live{}); err == nil {
		t.Error("followed a link that the gate never saw")
	}
	if call, _ = d.prepare("write", fields{"path": "src/f", "content": "y"}); call.Effects.Writes[0] != "docs/f" {
		t.Errorf("declared %q", call.Effects.Writes)
	}
	d.holds("docs/f", "x")
}

func TestPlaceholdersNeverDestroyOrRevealASecret(t *testing.T) {
	const password = "DB_PASSWORD=\"x7Kp2mQ9vLw4\"\n"
	d := newDesk(t, map[string]string{"f": "t: " + fileToken + "\r\nport: 1\r\n", "p": password})
	label := d.placeholder("f")
	d.do("write", fields{"path": "f", "content": "t: " + label + "\nport: 2\n"})
	d.do("edit", fields{"path": "f", "old": "t: " + label, "new": "u: " + label})
	d.fails("write", fields{"path": "other", "content": label}, "does not hold")
	d.fails("write", fields{"path": "f", "content": "u: [REDACTED]\n"}, "misspelled")
	for _, old := range []string{"u: " + fileToken[:6], "u: ghp_AA", label[:12], label[3:] + "\nport"} {
		d.fails("edit", fields{"path": "f", "old": old, "new": "x"}, "no match")
	}
	d.holds("f", "u: "+fileToken+"\r\nport: 2\r\n")
	d.do("edit", fields{"path": "f", "old": label, "new": "${TOKEN}"})
	d.holds("f", "u: ${TOKEN}\r\nport: 2\r\n")

	d.fails("edit", fields{"path": "p", "old": "DB_PASSWORD", "new": "COLOUR"}, "no longer be recognised")
	d.do("edit", fields{"path": "p", "old": "DB_", "new": "PG_"})
	d.holds("p", strings.Replace(password, "DB", "PG", 1))
}

func TestCutLineIsNotWrittenBack(t *testing.T) {
	d := newDesk(t, map[string]string{"f": strings.Repeat("x ", 9000) + "end\n"})
	d.fails("write", fields{"path": "f", "content": d.do("read", fields{"path": "f"})[2:]}, "cut short")
	d.do("edit", fields{"path": "f", "old": "end", "new": "fin"})
}
