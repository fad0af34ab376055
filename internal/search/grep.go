package search

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"polycode/internal/workspace"
	"polycode/redact"
)

// batchSize is how many files a worker takes at a time: neighbours share
// their open folders.
const batchSize = 32

// Hit is a line that matches.
type Hit struct {
	Path string
	Line int
	Text string // redacted; of a long line, the part around the match
}

// Found is the outcome of a search.
type Found struct {
	Hits       []Hit    // by path, then line
	More       bool     // the limit left some out
	Unreadable []string // files that may hold more
}

// Grep returns the first limit hits in files, which are sorted and come from
// the workspace. It skips links and binary files. A pattern sees a secret as
// one NUL character, so no result depends on a secret's text.
func Grep(ctx context.Context, ws *workspace.Workspace, r *redact.Redactor, p *Pattern, files []string, limit int) (Found, error) {
	size := max(min(batchSize, len(files)/(4*runtime.GOMAXPROCS(0))), 1)
	batches := make([]Found, (len(files)+size-1)/size)
	var taken, hits atomic.Int64
	var group sync.WaitGroup
	failures := make([]error, min(runtime.GOMAXPROCS(0), len(batches)))
	for worker := range failures {
		group.Go(func() {
			opener, err := ws.NewOpener()
			if failures[worker] = err; err != nil {
				return
			}
			defer opener.Close()
			s := scanner{pattern: p, redactor: r, limit: limit + 1}
			// Batches are taken in order and finished, so the hits are the first ones.
			for hits.Load() <= int64(limit) && ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(batches) {
					return
				}
				batches[i] = s.batch(ctx, opener, files[i*size:min((i+1)*size, len(files))])
				hits.Add(int64(len(batches[i].Hits)))
			}
		})
	}
	group.Wait()
	var all Found
	for _, b := range batches {
		if len(all.Hits) <= limit {
			all.Hits, all.Unreadable = append(all.Hits, b.Hits...), append(all.Unreadable, b.Unreadable...)
		}
	}
	all.Hits, all.More = slices.Clip(all.Hits[:min(len(all.Hits), limit)]), len(all.Hits) > limit
	return all, errors.Join(append(failures, ctx.Err())...)
}

func (s *scanner) batch(ctx context.Context, opener *workspace.Opener, files []string) (found Found) {
	s.hits = nil
	for _, path := range files {
		if len(s.hits) >= s.limit {
			break
		}
		f, err := opener.Open(path)
		if err == nil {
			err = s.file(ctx, path, f, f.Size)
			f.Close()
		}
		if err != nil && !workspace.Skipped(err) {
			found.Unreadable = append(found.Unreadable, path)
		}
	}
	found.Hits = s.hits
	return found
}
