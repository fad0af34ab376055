package screen

// Suspend does nothing: Windows has no job control.
func (s *Screen) Suspend() error { return nil }

func typedAhead() string { return "" }
