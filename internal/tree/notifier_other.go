//go:build !linux

package tree

// notifier is absent: other systems deliver events late, so an answer that
// relied on them would not be current.
type notifier struct{}

func openNotifier() (*notifier, int) { return nil, 0 }

func (*notifier) add(Handle) (int32, bool)                 { return 0, false }
func (*notifier) remove(int32)                             {}
func (*notifier) read(func(int32, string, happening)) bool { return false }
func (*notifier) wait() bool                               { return false }
func (*notifier) close()                                   {}
