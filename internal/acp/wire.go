package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"
)

// maxMessage is just below the SDK's limit, past which it would drop the connection.
const maxMessage = 10<<20 - 2

// output is the stream to the editor. Each Write is one message.
type output struct {
	to io.Writer

	mu    sync.Mutex
	after map[string]func() // by session
}

func (o *output) Write(message []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := o.to.Write(message)
	for id, then := range o.after {
		if bytes.Contains(message, []byte(`"result":{`)) && bytes.Contains(message, []byte(id)) {
			delete(o.after, id)
			go then()
		}
	}
	return n, err
}

// once runs then when the editor has been given a new session's id. It would drop an earlier update.
func (o *output) once(id string, then func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.after[id] = then
}

// screen passes messages on, and answers those that the SDK would leave unanswered.
func screen(to io.Writer, from io.Reader, editor io.Writer) error {
	stream := bufio.NewReaderSize(from, 64<<10)
	for {
		var line []byte
		for more := true; more; {
			part, unfinished, err := stream.ReadLine()
			if err != nil {
				return err
			}
			if more = unfinished; len(line) <= maxMessage {
				line = append(line, part...)
			}
		}
		var err error
		switch {
		case len(line) > maxMessage:
			err = refuse(editor, line, -32600, "the message is over the limit of 10 MiB; attach less, or name the files")
		case json.Valid(line):
			_, err = to.Write(append(line, '\n'))
		case len(bytes.TrimSpace(line)) > 0:
			err = refuse(editor, line, -32700, "the line is not JSON; poly acp is for an editor that speaks the Agent Client Protocol")
		}
		if err != nil {
			return err
		}
	}
}

// refuse answers with the message's id if that comes before the fault.
func refuse(editor io.Writer, message []byte, code int, reason string) error {
	id, decoder := json.RawMessage("null"), json.NewDecoder(bytes.NewReader(message))
	for _, err := decoder.Token(); err == nil; {
		var value json.RawMessage
		key, _ := decoder.Token()
		if err = decoder.Decode(&value); err == nil && key == "id" {
			id = value
		}
	}
	_, err := fmt.Fprintf(editor, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, code, reason)
	return err
}
