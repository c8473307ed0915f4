// Package sentinel has errors that are constants, so that the client can export
// them with no code run before main.
package sentinel

// Error is an error to test for with errors.Is.
type Error string

func (e Error) Error() string { return string(e) }
