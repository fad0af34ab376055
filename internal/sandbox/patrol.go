package sandbox

import (
	"context"
	"time"

	"polycode/internal/workspace"
)

// patrol calls check when the workspace's masks may have changed, and four
// times a second, since it reports no change inside .git. Stop does not wait.
func patrol(ws *workspace.Workspace, check func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer ws.Watch(check)()
		for tick := time.Tick(time.Second / 4); ; {
			select {
			case <-tick:
				check()
			case <-ctx.Done():
				return
			}
		}
	}()
	return cancel
}
