package wire

// Methods of the calls that a host makes itself, to keep its browser's login in a file. Their body is a KeptLogin.
const (
	RestoreLogin = "login.restore"
	SaveLogin    = "login.save"
)

// KeptLogin names that file.
type KeptLogin struct {
	Path    string `json:"path"`
	Closing bool   `json:"closing,omitzero"` // the session is about to tidy its tabs
}
