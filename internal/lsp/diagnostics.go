package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"polycode/internal/fileurl"
)

const (
	// What is kept of a server's reports, and how many lines a result shows.
	maxReportedFiles, maxPerFile, maxShown = 1000, 200, 20
	// How long a check, in the background, waits for a server's first report and for later ones.
	firstReportLimit, reportLimit = 20 * time.Second, 3 * time.Second
	// The silence that ends a round of reports. It is longer after one that clears
	// a file, since some servers send that before they have looked.
	lull, lullWhenCleared = 30 * time.Millisecond, 400 * time.Millisecond

	tsserverRequest = "typescript.tsserverRequest"
)

// reports holds the errors and warnings of each file, and which of them are old.
type reports struct {
	arrived chan struct{}

	mu      sync.Mutex
	files   map[string]*report
	started bool // the state before the first edit is known
}

type report struct {
	now, old []diagnostic
	version  int  // of the open document
	awaited  bool // that version has had no report
	opening  bool // the next report is of the file as we found it
}

func (r *reports) file(rel string) *report {
	if r.files == nil {
		r.files = map[string]*report{}
	}
	if r.files[rel] == nil {
		r.files[rel] = &report{}
	}
	return r.files[rel]
}

func (r *reports) with(rel string, use func(*report)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	use(r.file(rel))
}

func (r *reports) expect(rel string, version int) {
	r.with(rel, func(f *report) { f.version, f.awaited, f.opening = version, true, version == 1 })
}

// closed keeps what is old, in case the server goes on reporting on the file.
func (r *reports) closed(rel string) { r.with(rel, func(f *report) { *f = report{old: f.old} }) }

// record takes what the server publishes.
func (p *process) record(uri string, version int, diagnostics []diagnostic) {
	if rel, err := p.Workspace.Resolve(fileurl.Path(uri)); err == nil && !p.tsserver.Load() {
		p.store(rel, version, diagnostics)
	}
}

func (p *process) store(rel string, version int, diagnostics []diagnostic) {
	var kept []diagnostic
	for _, d := range diagnostics {
		if d.Severity <= 2 && len(kept) < maxPerFile {
			d.Message = p.oneLine(d.Message)
			kept = append(kept, d)
		}
	}
	r := &p.reports
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files[rel] == nil && len(r.files) >= maxReportedFiles {
		return
	}
	f := r.file(rel)
	if version != 0 && version < f.version {
		return
	}
	if f.opening {
		f.old = kept
	}
	f.now, f.awaited, f.opening = kept, false, false
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

// check brings the reports up to date after an edit. before is nil for a new file.
func (p *process) check(ctx context.Context, rel string, before *string) error {
	limit := firstReportLimit
	if p.reports.started {
		limit = reportLimit
	}
	if before != nil {
		// What was wrong already is learnt from the text before the edit.
		if d := p.document(rel); d == nil || !d.edited {
			p.await(ctx, p.show(rel, *before), limit)
			limit = reportLimit
		}
		p.reports.begin("")
	}
	if err := p.catchUp(ctx); err != nil {
		return err
	}
	text, err := p.text(rel)
	if err != nil {
		return nil // it has gone since, or grown too large
	}
	d := p.show(rel, text)
	d.edited = true
	p.reports.with(rel, func(f *report) { f.opening = false })
	p.await(ctx, d, limit)
	p.reports.begin(rel)
	for _, other := range p.documents {
		if p.tsserver.Load() && other.edited && other != d {
			p.pull(ctx, other)
		}
	}
	return nil
}

// begin takes all that is reported so far as old, bar one file's. Only the first call counts.
func (r *reports) begin(except string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for rel, f := range r.files {
		if !r.started && rel != except {
			f.old = f.now
		}
	}
	r.started = true
}

// await waits for the report on a document's text, and for those that come with it.
func (p *process) await(ctx context.Context, d *document, limit time.Duration) {
	if p.tsserver.Load() {
		p.pull(ctx, d)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		var quiet <-chan time.Time
		p.reports.with(d.rel, func(f *report) {
			switch {
			case f.awaited:
			case f.now == nil && f.old != nil:
				quiet = time.After(lullWhenCleared)
			default:
				quiet = time.After(lull)
			}
		})
		select {
		case <-p.reports.arrived:
			continue
		case <-quiet:
		case <-ctx.Done():
		case <-p.life.Done():
		}
		return
	}
}

// pull asks tsserver, since its language server publishes late, and nothing for a file that stays clean.
func (p *process) pull(ctx context.Context, d *document) {
	type answer struct {
		Body []struct {
			Start          struct{ Line int }
			Text, Category string
		}
	}
	var all []diagnostic
	uri, _ := json.Marshal(p.uri(d.rel))
	for _, kind := range []string{"syntactic", "semantic"} {
		params := fmt.Appendf(nil, `{"command":%q,"arguments":["%sDiagnosticsSync",{"file":%s}]}`, tsserverRequest, kind, uri)
		found, err := call[answer](ctx, p.conn, "workspace/executeCommand", json.RawMessage(params))
		if err != nil {
			return
		}
		for _, f := range found.Body {
			if severity := slices.Index([]string{"error", "warning"}, f.Category) + 1; severity > 0 {
				all = append(all, diagnostic{span{position{Line: f.Start.Line - 1}}, severity, f.Text})
			}
		}
	}
	p.store(d.rel, d.version, all)
}

// news lists what has not been listed before, the file first first. A message that has only moved is old.
func (p *process) news(first string) string {
	r := &p.reports
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.started {
		return ""
	}
	var lines, others []string
	for _, rel := range slices.Sorted(maps.Keys(r.files)) {
		f, to := r.files[rel], &others
		if f.awaited {
			continue
		}
		if rel == first {
			to = &lines
		}
		for _, d := range added(f.old, f.now) {
			if _, err := p.Workspace.Resolve(p.path(rel)); err == nil {
				*to = append(*to, fmt.Sprintf("%s:%d: %s: %s", p.Workspace.Display(rel), d.Range.Start.Line+1, []string{"error", "warning"}[max(d.Severity, 1)-1], d.Message))
			}
		}
		f.old = f.now
	}
	if lines = append(lines, others...); lines == nil {
		return ""
	}
	return "New problems from " + p.server.Name + ":\n" + strings.Join(lines[:min(len(lines), maxShown)], "\n") + more(len(lines)-maxShown)
}

// added returns what now has beyond old, by line. Among equal messages, those on an old one's line are old first.
func added(old, now []diagnostic) []diagnostic {
	now = slices.Clone(now)
	drop := func(same func(diagnostic) bool) bool {
		i := slices.IndexFunc(now, same)
		if i >= 0 {
			now = slices.Delete(now, i, i+1)
		}
		return i >= 0
	}
	var moved []diagnostic
	for _, o := range old {
		if !drop(func(d diagnostic) bool { return d == o }) {
			moved = append(moved, o)
		}
	}
	for _, o := range moved {
		drop(func(d diagnostic) bool { return d.Message == o.Message })
	}
	slices.SortStableFunc(now, func(a, b diagnostic) int { return cmp.Compare(a.Range.Start.Line, b.Range.Start.Line) })
	return now
}

func more(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("\n[%d more not shown]", n)
}
