package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"
)

const heartbeat = 10 * time.Second

// stream writes server-sent events. It is safe for concurrent use.
type stream struct {
	w      http.ResponseWriter
	broken func() // called when the client has left or does not read

	mu    sync.Mutex
	ended bool
	pulse *time.Timer
}

func (s *stream) open(broken func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w.Header().Set("Content-Type", "text/event-stream")
	s.w.Header().Set("X-Accel-Buffering", "no")
	s.broken = broken
	s.pulse = time.AfterFunc(heartbeat, func() { s.write([]byte(": heartbeat\n\n")) })
}

// send writes one frame. JSON holds no line break, so data cannot forge another.
func (s *stream) send(name string, data any) {
	if text, err := json.Marshal(data); err == nil {
		s.write(fmt.Appendf(nil, "event: %s\ndata: %s\n\n", name, text))
	}
}

func (s *stream) write(frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return
	}
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // a closed connection fails below
	if _, err := s.w.Write(frame); err != nil || control.Flush() != nil {
		s.ended = true
		s.broken()
		return
	}
	s.pulse.Reset(heartbeat)
}

// close must be called before the handler returns.
func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
	if s.pulse != nil {
		s.pulse.Stop()
	}
}
