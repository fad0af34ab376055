package tool

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"polycode/internal/gate"
	"polycode/internal/sandbox"
)

const (
	maxJobs    = 64  // running at once
	maxJobWait = 600 // seconds
)

// jobs holds a conversation's background commands. A job's id is its place, from 1.
type jobs struct {
	mu      sync.Mutex
	all     []*job
	running int
}

type explainer func(exit sandbox.Exit, output string) sandbox.Exit

type job struct {
	process sandbox.Process
	explain explainer
	output  *output
	done    chan struct{}
	exit    sandbox.Exit
	err     error
}

func (js *jobs) start(ctx context.Context, box sandbox.Sandbox, explain explainer, c sandbox.Command, out *output) (Result, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if js.running == maxJobs {
		return Result{}, fmt.Errorf("%d jobs are running, which is the limit; stop one first", maxJobs)
	}
	c.Stdout, c.Stderr = out, out
	process, err := box.Start(ctx, c)
	if err != nil {
		return Result{}, err
	}
	j := &job{process: process, explain: explain, output: out, done: make(chan struct{})}
	js.all = append(js.all, j)
	js.running++
	go func() {
		j.exit, j.err = process.Wait()
		out.end()
		js.mu.Lock()
		defer js.mu.Unlock()
		js.running--
		close(j.done)
	}()
	return Result{Text: fmt.Sprintf("Started job %d. Read or stop it with the job tool.", len(js.all))}, nil
}

type jobArgs struct {
	ID   int     `json:"id"`
	Wait float64 `json:"wait"`
	Stop bool    `json:"stop"`
}

func (js *jobs) tool() Tool {
	return New("job", "Read a background job's new output, or stop it.",
		`{"type":"object","properties":{"id":{"type":"integer"},"wait":{"type":"number","description":"Seconds to wait for its end"},`+
			`"stop":{"type":"boolean"}},"required":["id"]}`,
		func(args jobArgs) (Call, error) {
			js.mu.Lock()
			defer js.mu.Unlock()
			if args.ID < 1 || args.ID > len(js.all) {
				return Call{}, errors.New("there is no such job; jobs end with the run that started them, so start it again with bash and background")
			}
			j := js.all[args.ID-1]
			return Call{Effects: gate.Effects{Class: gate.Safe}, Summary: fmt.Sprint(args.ID), Run: func(ctx context.Context, live Live) (Result, error) {
				return j.check(ctx, live, args), nil
			}}, nil
		})
}

func (j *job) check(ctx context.Context, live Live, args jobArgs) Result {
	if args.Stop {
		j.process.Kill()
		<-j.done
		return Result{Text: mark(j.output.take(), "stopped")}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(min(args.Wait, maxJobWait)*float64(time.Second)))
	defer cancel()
	select {
	case <-j.done:
	case <-ctx.Done():
	}
	select {
	case <-j.done:
	default:
		return Result{Text: mark(j.output.take(), "still running")}
	}
	text := j.output.take()
	if j.err != nil {
		return Result{Text: mark(text, "the job was lost: "+j.err.Error()), IsError: true}
	}
	if j.exit.Code == 0 {
		text = mark(text, "finished with exit code 0")
	}
	return outcome(live, text, j.explain(j.exit, text))
}
