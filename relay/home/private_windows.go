package home

import (
	"errors"

	"golang.org/x/sys/windows"
)

// MakePrivate lets only the user into a file, whatever its folder would hand down. Windows ignores modes.
func MakePrivate(path string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	access, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	const replace = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
	err = windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, replace, nil, nil, access, nil)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil // a file system with no access lists
	}
	return err
}
