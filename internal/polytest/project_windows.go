package polytest

// Unprivileged does nothing on Windows, which has no root to step down from.
func (p *Project) Unprivileged() {}
