package docker

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// WriteFile returns a script that writes any bytes to a file, or exits.
func WriteFile(path string, content []byte) string {
	var format strings.Builder
	for _, b := range content {
		if b < ' ' || b > '~' || strings.IndexByte(`\%'-`, b) >= 0 {
			fmt.Fprintf(&format, `\%03o`, b)
		} else {
			format.WriteByte(b)
		}
	}
	return fmt.Sprintf("printf '%s' >%s 2>&7 || exit\n", &format, quote(path))
}

// writeText returns a script that makes a Text's file.
func (m Mount) writeText(file string) string {
	script := WriteFile(file, m.Content)
	if !m.Time.IsZero() {
		script += fmt.Sprintf("dd of=%s bs=1 seek=%d count=0 </dev/null && TZ=UTC0 touch -t %s %[1]s || exit\n", file, m.Size, m.Time.UTC().Format("200601021504.05"))
	}
	return script + fmt.Sprintf("chmod %o %s || exit\n", m.Mode, file)
}

// storeTexts gives each Text mount a source. The engine may see none of poly's
// files, so the texts go into the volume of a short-lived container. Release
// removes both; what was mounted meanwhile stays readable.
func (e Engine) storeTexts(ctx context.Context, s *Spec) (release func(), err error) {
	s.Mounts = slices.Clone(s.Mounts)
	script := "exec 7>&2\n"
	for i, m := range s.Mounts {
		if m.Kind == Text {
			script += m.writeText(fmt.Sprint("/tmp/", i))
		}
	}
	name := newName()
	store, err := open(context.Background(), e.command(append(lockedDown(name, s.User), "--network", "none", "--mount", "type=volume,target=/tmp", "--", s.Image)...))
	if err != nil {
		return nil, err
	}
	var folder []byte
	if _, err = store.call(ctx, script+`reply() { echo "$1"; echo "$1" >&2; }`, "reply"); err == nil {
		folder, err = e.ask(ctx, "inspect", "--format", `{{range .Mounts}}{{if eq .Destination "/tmp"}}{{.Source}}{{end}}{{end}}`, name)
	}
	if err != nil {
		store.close()
		return nil, err
	}
	for i, m := range s.Mounts {
		if m.Kind == Text {
			s.Mounts[i].Source = fmt.Sprint(strings.TrimSpace(string(folder)), "/", i)
		}
	}
	return store.close, nil
}
