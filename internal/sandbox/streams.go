package sandbox

import (
	"errors"
	"io"
	"os"
	"reflect"
	"sync"
)

// streams connects a command's readers and writers to pipes.
type streams struct {
	child   [3]*os.File // the command's ends; a nil one stands for the null device
	stdin   *os.File
	source  io.Reader
	outputs []*output
}

// openStreams makes the pipes. Follow it with started or abandon.
func openStreams(c Command) (*streams, error) {
	s := &streams{source: c.Stdin}
	var errIn, errOut, errErr error
	if c.Stdin != nil {
		s.child[0], s.stdin, errIn = os.Pipe()
	}
	s.child[1], errOut = s.addOutput(c.Stdout)
	if c.Stderr != nil && reflect.ValueOf(c.Stderr).Comparable() && c.Stderr == c.Stdout {
		s.child[2] = s.child[1]
	} else {
		s.child[2], errErr = s.addOutput(c.Stderr)
	}
	if err := errors.Join(errIn, errOut, errErr); err != nil {
		s.abandon()
		return nil, err
	}
	return s, nil
}

func (s *streams) addOutput(to io.Writer) (*os.File, error) {
	if to == nil {
		return nil, nil
	}
	r, w, err := os.Pipe()
	if err == nil {
		s.outputs = append(s.outputs, &output{pipe: r, to: to, copied: make(chan struct{})})
	}
	return w, err
}

func (s *streams) closeChildEnds() {
	for _, end := range s.child {
		end.Close()
	}
}

// abandon releases the pipes of a command that did not start.
func (s *streams) abandon() {
	s.closeChildEnds()
	s.stdin.Close()
	for _, out := range s.outputs {
		out.pipe.Close()
	}
}

// started begins the copying, once the command holds its ends.
func (s *streams) started() {
	s.closeChildEnds()
	if s.stdin != nil {
		go func() {
			// A command may exit without reading its input.
			_, _ = io.Copy(struct{ io.Writer }{s.stdin}, struct{ io.Reader }{s.source})
			s.stdin.Close()
		}()
	}
	for _, out := range s.outputs {
		go out.copy()
	}
}

// finish returns when what the exited command wrote has been copied.
func (s *streams) finish() {
	s.stdin.Close()
	for _, out := range s.outputs {
		out.finish()
	}
}

// output copies one pipe to its writer until the command has exited, and then
// discards what background children write, so that they meet no broken pipe.
// If the writer fails the pipe is closed, as in a shell's pipeline.
type output struct {
	pipe   *os.File
	to     io.Writer
	copied chan struct{} // closed after the last write
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// pump copies until the reader ends, hiding any shortcut that would bypass the
// pipe's deadline.
func pump(to io.Writer, from io.Reader) error {
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, buffer[:])
	return err
}
