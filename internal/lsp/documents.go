package lsp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/fileurl"
	"polycode/internal/textfile"
	"polycode/internal/tree"
)

const (
	maxFile = 4 << 20
	maxOpen = 32
)

// document is a file whose text the server has from us.
type document struct {
	rel, text string
	version   int
	edited    bool
}

type stamp struct{ size, changed int64 }

// text returns a file in the lines that the model sees.
func (p *Project) text(rel string) (string, error) {
	data, err := p.Workspace.ReadResolved(rel, maxFile)
	if err == nil {
		data, err = io.ReadAll(textfile.NewReader(bytes.NewReader(data), int64(len(data))))
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", p.Workspace.Display(rel), err)
	}
	// The protocol would end a line at a lone CR.
	return strings.ReplaceAll(textfile.Shown(string(data)), "\r", " "), nil
}

func (p *Project) path(rel string) string { return filepath.Join(p.Workspace.Root(), rel) }
func (p *Project) uri(rel string) string  { return fileurl.From(p.path(rel)) }

func (p *Project) about(rel string) documentParams {
	return documentParams{TextDocument: textDocument{URI: p.uri(rel)}}
}

func (p *process) document(rel string) *document {
	if i := slices.IndexFunc(p.documents, func(d *document) bool { return d.rel == rel }); i >= 0 {
		return p.documents[i]
	}
	return nil
}

// show gives the server a file's text. The documents are kept in the order of their last use.
func (p *process) show(rel, text string) *document {
	d := p.document(rel)
	if d != nil {
		p.documents = append(slices.DeleteFunc(p.documents, func(other *document) bool { return other == d }), d)
		p.update(d, text)
		return d
	}
	if len(p.documents) == maxOpen {
		p.close(p.documents[0])
	}
	d = &document{rel: rel, text: text, version: 1}
	p.documents = append(p.documents, d)
	p.reports.expect(rel, d.version)
	p.notify("textDocument/didOpen", documentParams{TextDocument: textDocument{p.uri(rel), p.server.language(rel), d.version, &text}})
	return d
}

func (p *process) update(d *document, text string) {
	if d.text == text {
		return
	}
	d.text, d.version = text, d.version+1
	p.reports.expect(d.rel, d.version)
	p.notify("textDocument/didChange", documentParams{TextDocument: textDocument{URI: p.uri(d.rel), Version: d.version}, Changes: []contentChange{{text}}})
	p.notify("textDocument/didSave", p.about(d.rel))
}

func (p *process) close(d *document) {
	p.documents = slices.DeleteFunc(p.documents, func(other *document) bool { return other == d })
	p.reports.closed(d.rel)
	p.notify("textDocument/didClose", p.about(d.rel))
}

// catchUp tells the server of all that changed on the disk, whoever changed it.
func (p *process) catchUp(ctx context.Context) error {
	changes, err := p.changedFiles(ctx)
	if err != nil {
		return err
	}
	// Documents go first: gopls calls one clean if it changes during the round that an event began.
	for _, d := range slices.Clone(p.documents) {
		if text, err := p.text(d.rel); err == nil {
			p.update(d, text)
		} else {
			p.close(d)
		}
	}
	var events []fileEvent
	for rel, kind := range changes {
		if kind != changed || p.document(rel) == nil {
			events = append(events, fileEvent{p.uri(rel), kind})
		}
	}
	if events != nil {
		p.notify("workspace/didChangeWatchedFiles", map[string][]fileEvent{"changes": events})
	}
	// tsserver ignores those events, and its own watcher lags behind.
	if p.tsserver.Load() && len(changes) < maxOpen/2 {
		for rel := range changes {
			if text, err := p.text(rel); err == nil && p.server.handles(rel) {
				p.show(rel, text)
			}
		}
	}
	return nil
}

// changedFiles returns how the server's sources and manifests changed since the last call.
func (p *process) changedFiles(ctx context.Context) (map[string]int, error) {
	journal, err := p.Workspace.Changes(ctx, p.cursor)
	if err != nil || p.stamps != nil && !journal.Everything && len(journal.Paths) == 0 {
		return nil, err
	}
	files, err := p.Workspace.Files(ctx)
	if err != nil {
		return nil, err
	}
	changes, stamps := map[string]int{}, make(map[string]stamp, len(p.stamps))
	for _, rel := range files {
		if !p.server.handles(rel) && !slices.Contains([]string{".json", ".toml", ".mod", ".sum", ".work"}, path.Ext(rel)) {
			continue
		}
		before, known := p.stamps[rel]
		if known && !touched(journal, rel) {
			stamps[rel] = before
		} else if info, err := os.Lstat(p.path(rel)); err == nil {
			if stamps[rel] = (stamp{info.Size(), tree.ChangeTime(info)}); !known {
				changes[rel] = created
			} else if stamps[rel] != before || !journal.Everything {
				changes[rel] = changed
			}
		}
	}
	for rel := range p.stamps {
		if _, there := stamps[rel]; !there {
			changes[rel] = deleted
		}
	}
	p.cursor, p.stamps = journal.Next, stamps
	return changes, nil
}

func touched(journal tree.Changes, rel string) bool {
	for ; !journal.Everything && rel != "."; rel = path.Dir(rel) {
		if _, found := slices.BinarySearch(journal.Paths, rel); found {
			return true
		}
	}
	return journal.Everything
}
