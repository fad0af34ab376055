package lsp

import (
	"strconv"
	"testing"
)

func TestOnlyRequestsThatWereOvertakenAreSentAgain(t *testing.T) {
	c := newConn(t.Context())
	go func() {
		for i, fault := range []*rpcError{{contentModified, "a"}, {serverCancelled, "b"}, {-32603, "final"}, nil} {
			select {
			case <-c.outbox:
				c.take(strconv.Itoa(i + 1)) <- incoming{Error: fault}
			case <-c.life.Done():
			}
		}
	}()
	if _, err := call[int](t.Context(), c, "textDocument/hover", nil); err == nil || err.Error() != "final" {
		t.Errorf("got %v", err)
	}
}
