package tool

import (
	"bytes"
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"polycode/internal/polytest"
)

func TestReadPages(t *testing.T) {
	var log strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&log, "line %d of a long log, caf\xe9\r\n", i+1)
	}
	d := newDesk(t, map[string]string{"log": log.String(), "short": "a\nb", "empty": "", "bin": "a\x00", "wide": strings.Repeat("x ", 1<<20) + "\nnext\n"})
	for _, n := range []int{1, 8_700, 50_000, 99_999} {
		d.gives("read", fields{"path": "log", "offset": n, "limit": 1}, fmt.Sprintf("%d\tline %[1]d of a long log, café\n[more follows; continue with offset %d]", n, n+1))
	}
	d.gives("read", fields{"path": "log", "offset": 100_000}, "100000\tline 100000 of a long log, café\n")
	d.gives("grep", fields{"pattern": `^line (8700|99999) .*g, `}, "log:8700:line 8700 of a long log, café\nlog:99999:line 99999 of a long log, café\n")
	d.fails("read", fields{"path": "log", "offset": 100_001}, "has 100000 lines")
	d.fails("read", fields{"path": "short", "offset": 3}, "has 2 lines")
	d.gives("read", fields{"path": "short", "offset": 2}, "2\tb\n")
	d.gives("read", fields{"path": "empty"}, "(empty file)")
	d.fails("read", fields{"path": "bin"}, "not a text file")
	d.gives("read", fields{"path": "wide", "offset": 2}, "2\tnext\n")
	d.gives("grep", fields{"pattern": "next"}, "wide:2:next\n")
	for _, out := range []string{d.do("read", fields{"path": "log", "limit": 1 << 30}), d.do("read", fields{"path": "wide"}), d.do("grep", fields{"pattern": "."})} {
		if len(out) > MaxOutput || !strings.Contains(out, "[more ") {
			t.Errorf("%d bytes, ending in %q", len(out), out[len(out)-50:])
		}
	}
}

func TestReadImages(t *testing.T) {
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2)))
	d := newDesk(t, map[string]string{"a.jpg": picture.String(), "cut.png": picture.String()[:40], "text.png": "words"})
	if r, err := d.try("read", fields{"path": "a.jpg"}); err != nil || r.Images[0].MediaType != "image/png" || !bytes.Equal(r.Images[0].Data, picture.Bytes()) {
		t.Errorf("%v, %v", r, err)
	}
	d.fails("read", fields{"path": "cut.png"}, "cannot be decoded")
	d.gives("read", fields{"path": "text.png"}, "1\twords\n")
}

func TestLargeImagesAreShrunk(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 2000, 2000))
	_, _ = rand.Read(noise.Pix)
	for i := 3; i < len(noise.Pix); i += 4 {
		noise.Pix[i] = 0xff
	}
	for want, picture := range map[string]image.Image{
		"jpeg 2000x2000": noise, "png 1x2000": image.NewGray(image.Rect(0, 0, 2, 9000)), "png 2000x500": image.NewGray(image.Rect(0, 0, 2400, 600)),
	} {
		var file bytes.Buffer
		_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture)
		r, err := newDesk(t, map[string]string{"a.png": file.String()}).try("read", fields{"path": "a.png"})
		if err != nil {
			t.Fatal(err)
		}
		sent := r.Images[0]
		config, format, _ := image.DecodeConfig(bytes.NewReader(sent.Data))
		if got := fmt.Sprintf("%s %dx%d", format, config.Width, config.Height); got != want || sent.MediaType != "image/"+format || len(sent.Data) > 3840<<10 {
			t.Errorf("got %s as %s in %d bytes, want %s", got, sent.MediaType, len(sent.Data), want)
		}
	}
	newDesk(t, map[string]string{"vast.gif": "GIF89a\xff\xff\xff\xff\x00\x00\x00"}).fails("read", fields{"path": "vast.gif"}, "64 megapixels")
}

func TestNoPartOfAKeyLeaks(t *testing.T) {
	body := make([]byte, 48*20+9)
	_, _ = rand.Read(body)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: body}))
	lines := strings.Fields(key)[4:25]
	// The key straddles the end of the first block of a search.
	for _, before := range []int{0, 120 << 10, 122_600, 131_000} {
		d := newDesk(t, map[string]string{"k": strings.Repeat(".\n", before) + key + strings.Repeat(".\n", 20_000)})
		for i, line := range lines {
			polytest.Contains(t, d.do("read", fields{"path": "k", "offset": before + 2 + i, "limit": 1}), "\t[REDACTED:private-key")
			polytest.Contains(t, d.do("grep", fields{"pattern": `\Q` + line[:10]}), "No matches")
		}
		polytest.Lacks(t, d.do("grep", fields{"pattern": "^[^.]"}), lines...)
	}
}

func TestGrepIsNoOracle(t *testing.T) {
	d := newDesk(t, map[string]string{"f": "key = " + fileToken + " # old\n" + strings.Repeat("pad ", 200) + fileToken + " tail\n"})
	for _, form := range []string{"%s", "= %s", "%s|REDACTED", "%s|= . #", `%s|\x00`, "(?i)%s|zzz", "= %s.* # old"} {
		if right, wrong := d.do("grep", fields{"pattern": fmt.Sprintf(form, fileToken[:7])}), d.do("grep", fields{"pattern": fmt.Sprintf(form, "ghp_AAA")}); right != wrong {
			t.Errorf("%s: %q for a right guess, %q for a wrong one", form, right, wrong)
		}
	}
	label := d.placeholder("f")
	d.gives("grep", fields{"pattern": "key = .* # old"}, "f:1:key = "+label+" # old\n")
	polytest.Contains(t, d.do("grep", fields{"pattern": "tail"}), "f:2:[...] ", "pad "+label+" tail\n")
}

func TestSearchScope(t *testing.T) {
	content := map[string]string{".gitignore": "dist\n", ".git/HEAD": "ref: refs/heads/a", "bin.dat": "hit\x00"}
	for _, rel := range []string{"a.go", "src/b.go", "src/b_test.go", "src/[id]/c.ts", "dist/d.js", "dist/.env", ".env.local", "vault/e"} {
		content[rel] = "hit\n"
	}
	d := newDesk(t, content)
	_ = os.Symlink(".env.local", filepath.Join(d.top, "link"))
	_ = os.Link(filepath.Join(d.top, ".env.local"), filepath.Join(d.top, "hard"))
	d.gives("grep", fields{"pattern": "hit"}, "a.go:1:hit\nsrc/[id]/c.ts:1:hit\nsrc/b.go:1:hit\nsrc/b_test.go:1:hit\n")
	d.gives("grep", fields{"pattern": "hit", "path": "src", "glob": "!*.go"}, "src/[id]/c.ts:1:hit\n")
	d.gives("grep", fields{"pattern": "hit", "path": "dist"}, "dist/d.js:1:hit\n")
	d.gives("glob", fields{"pattern": "src/*.{go,ts}"}, "src/b.go\nsrc/b_test.go\n")
	d.gives("glob", fields{"pattern": "src/[id]/*"}, "src/[id]/c.ts\n")
	d.gives("glob", fields{"pattern": d.top + "/*.go"}, "a.go\n")
	for path, why := range map[string]string{".env.local": "protected", "link": "protected", "hard": "protected", "vault/e": "protected", ".git/HEAD": "protected", "../x": "outside"} {
		d.fails("read", fields{"path": path}, why)
		d.fails("grep", fields{"pattern": "hit", "path": path}, why)
		d.fails("write", fields{"path": path, "content": "x"}, why)
	}
	d.fails("glob", fields{"pattern": "../*"}, "outside")
	d.fails("grep", fields{"pattern": "f("}, "RE2")
	d.fails("grep", fields{"pattern": `a\nb`}, "span lines")
	d.start("src")
	d.gives("glob", fields{"pattern": "b.go"}, "b.go\n")
	d.gives("grep", fields{"pattern": "hit", "path": "../a.go"}, "../a.go:1:hit\n")
}
