package docker

import (
	"bufio"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
)

//go:embed channel.sh
var channelScript string

// channel is a shell in a container, behind a client that stays open. It does
// one thing at a time.
type channel struct {
	client   *os.Process
	in       io.WriteCloser
	out, err *bufio.Reader
	reap     func() error
}

// open starts a client whose arguments end with a shell that reads its input.
// It is killed when life ends.
func open(life context.Context, cmd *exec.Cmd) (*channel, error) {
	in, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	stderr, errErr := cmd.StderrPipe()
	if err := errors.Join(errIn, errOut, errErr, cmd.Start()); err != nil {
		return nil, err
	}
	const size = 32 << 10 // the engine's largest frame
	ch := &channel{client: cmd.Process, in: in, out: bufio.NewReaderSize(stdout, size), err: bufio.NewReaderSize(stderr, size)}
	stop := ch.abortOn(life)
	ch.reap = sync.OnceValue(func() error {
		defer stop()
		return cmd.Wait()
	})
	return ch, nil
}

// newEnd returns a marker that no output holds by chance. It begins with a
// control character, so that ordinary text is never held back.
func newEnd() string { return "\x1e" + rand.Text() }

// quote makes each word literal for a shell.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// send writes a line of script. If the shell is gone, the next read says why.
func (ch *channel) send(script string) { _, _ = io.WriteString(ch.in, script+"\n") }

// copyUntil copies both streams up to end, and returns what follows it on the first.
func (ch *channel) copyUntil(stdout, stderr io.Writer, end string) (string, error) {
	second := make(chan error)
	go func() {
		_, err := copyUntil(stderr, ch.err, []byte(end))
		second <- err
	}()
	rest, err := copyUntil(stdout, ch.out, []byte(end))
	return rest, errors.Join(err, <-second)
}

// abortOn breaks the channel if ctx ends before stop is called.
func (ch *channel) abortOn(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, func() { _ = ch.client.Kill() })
}

// call runs a script, followed by a function that prints its argument on both
// streams, and returns the output.
func (ch *channel) call(ctx context.Context, script, ending string) (string, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	stop := ch.abortOn(ctx)
	end := newEnd()
	var stdout, stderr excerpt
	go ch.send(script + "\n" + ending + " " + quote(end))
	_, err := ch.copyUntil(&stdout, &stderr, end)
	if !stop() {
		return "", context.Cause(ctx)
	}
	if err != nil {
		return "", stderr.or(ErrStopped)
	}
	return string(stdout.kept), nil
}

// close ends the shell's input and waits for the client to exit.
func (ch *channel) close() {
	ch.in.Close()
	ctx, cancel := bounded(context.Background())
	defer cancel()
	defer ch.abortOn(ctx)()
	_, _ = ch.copyUntil(io.Discard, io.Discard, newEnd())
	_ = ch.reap()
}

// abort ends the client without waiting for its shell.
func (ch *channel) abort() {
	_ = ch.client.Kill()
	_ = ch.reap()
}
