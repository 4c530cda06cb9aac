package wire

// Recover returns run with a panic turned into an INTERNAL error. A panic on any
// goroutine ends the whole program, so each that works on a call's or a page's data needs one.
func Recover(run func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = Errorf(Internal, "pi-browser failed on this call: %v. Other calls are not affected.", cause)
			}
		}()
		return run()
	}
}
