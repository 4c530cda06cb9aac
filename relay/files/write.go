package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"

	"github.com/rogpeppe/go-internal/robustio"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// target is a place that a file is about to take. Every write and move goes through one, and so follows one rule:
// the file appears all at once, and replaces another only if the call says so, or if that is ours and unchanged.
type target struct {
	path    string      // as the call named it
	real    string      // with links followed, so that a link stays one
	present fs.FileInfo // what is there, or nil
	ours    bool
	private bool // only the user may read it
}

// followLinks resolves as much of a path as exists.
func followLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return cmp.Or(resolved, path)
	}
	return filepath.Join(followLinks(filepath.Dir(path)), filepath.Base(path))
}

// inspect looks at the path of a request. It fails for what no file may replace.
func (j *job) inspect(request wire.FileRequest) (target, error) {
	path, err := named(j.call, request.Path, writing)
	if err != nil {
		return target{}, err
	}
	present, err := ordinary(path)
	if err != nil {
		return target{}, err
	}
	t := target{path: path, real: followLinks(path), present: present, private: request.Private}
	if present == nil {
		if _, err := os.Lstat(path); err == nil {
			return target{}, fmt.Errorf("%s is a link to a file that is not there", path)
		}
		return t, nil
	}
	if present.Mode().Perm()&0o200 == 0 { // renaming would pay no heed to that
		return target{}, fmt.Errorf("%s is read-only", path)
	}
	written, recorded := j.record().find(t.real)
	t.ours = written.unchanged() || !recorded && request.Private && isSavedLogin(t.real)
	return t, nil
}

// A login is also told by the way that we begin one, since the record need not reach back to when it was saved.
var loginStart = regexp.MustCompile(`^\{\r?\n  "version": 1,\r?\n  "cookies": \[`)

func isSavedLogin(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64)) // what cannot be read does not match
	return loginStart.Match(start)
}

// targetOf returns the place that a request may put its file in.
func (j *job) targetOf(request wire.FileRequest) (target, error) {
	if request.Path == "" {
		return j.inOutput(request.Name)
	}
	t, err := j.inspect(request)
	if err != nil {
		return target{}, err
	}
	if t.present != nil && !t.ours && !request.Replace {
		return target{}, fmt.Errorf(`%s exists; give another path, or "overwrite": true`, t.path)
	}
	return t, nil
}

func (t target) info() wire.FileInfo { return wire.FileInfo{Path: t.path, Exists: t.present != nil} }

// modes returns the permissions of new folders and of the file, before the umask.
func (t target) modes() (folder, file fs.FileMode) {
	if t.private {
		return 0o700, 0o600
	}
	return 0o777, 0o666
}

func (t target) makeFolder() error {
	mode, _ := t.modes()
	return os.MkdirAll(filepath.Dir(t.real), mode)
}

var temporaryName = regexp.MustCompile(`^\.pi-browser-[A-Z2-7]{12}\.tmp$`)

// fill has write fill a temporary file beside the target, and then puts that in its place. A failure leaves the folder as it was.
func (t target) fill(write func(*os.File) error) error {
	if err := t.makeFolder(); err != nil {
		return err
	}
	_, mode := t.modes()
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(t.real), ".pi-browser-"+rand.Text()[:12]+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return t.explain(err)
	}
	defer os.Remove(temp.Name())
	if err := cmp.Or(t.prepare(temp, write), temp.Close()); err != nil {
		return t.explain(err)
	}
	return t.explain(t.take(temp.Name()))
}

func (t target) prepare(temp *os.File, write func(*os.File) error) error {
	if t.private {
		if err := home.MakePrivate(temp.Name()); err != nil {
			return err
		}
	}
	t.passMode(temp.Name())
	if err := write(temp); err != nil || t.present == nil {
		return err
	}
	return temp.Sync() // or a power cut could leave neither file
}

// passMode gives a file the permissions of the one that it is to replace.
func (t target) passMode(path string) {
	if t.present != nil && !t.private {
		_ = os.Chmod(path, t.present.Mode().Perm()) // not every file system has modes
	}
}

// take renames a file of the same file system to the target, unless what is there has changed since it was inspected.
func (t target) take(source string) error {
	// Unlike a rename, a link fails if the name has been taken meanwhile. Not every file system has them.
	if t.present == nil && os.Link(source, t.real) == nil {
		_ = os.Remove(source) // the file has arrived; a second name does no harm
		return nil
	}
	if now, err := os.Lstat(t.real); err == nil && !t.isStill(now) {
		return fmt.Errorf("something else wrote %s meanwhile, so it was left as it is", t.path)
	}
	return robustio.Rename(source, t.real) // Windows refuses while someone reads the file
}

func (t target) isStill(now fs.FileInfo) bool {
	return t.present != nil && now.Mode().IsRegular() && now.Size() == t.present.Size() && now.ModTime().Equal(t.present.ModTime())
}

// explain names the target in place of the temporary file.
func (t target) explain(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", t.path, failed.Err)
	}
	return err
}

// draft is a file whose chunks are arriving. They wait in memory, so that a call that ends early, however it does, leaves nothing on the disk.
type draft struct {
	target
	chunks net.Buffers
	size   int
}

func (j *job) write(request wire.FileRequest, chunk []byte) (wire.FileInfo, error) {
	d := j.draft
	j.draft = nil
	if !request.Append {
		t, err := j.targetOf(request)
		if err != nil {
			return wire.FileInfo{}, err
		}
		d = &draft{target: t}
	} else if d == nil {
		return j.extend(request.Path, chunk)
	}
	d.chunks, d.size = append(d.chunks, chunk), d.size+len(chunk)
	if d.size > wire.MaxWrite {
		return wire.FileInfo{}, fmt.Errorf("it is over %d MB", wire.MaxWrite>>20)
	}
	if request.More {
		j.draft = d
		return d.info(), nil
	}
	err := d.fill(func(file *os.File) error {
		_, err := d.chunks.WriteTo(file)
		return cmp.Or(err, j.ctx.Err())
	})
	if err != nil {
		return wire.FileInfo{}, err
	}
	j.written = d.real
	j.record().add(d.real)
	info := d.info()
	if stored, err := os.Stat(d.real); err == nil {
		info.Modified = stored.ModTime().UnixMilli() // the copy of a download is known by it, if it is moved later
	}
	return info, nil
}

// extend adds a chunk to the file that the call wrote last. The protocol does not oblige a core to say that more follows.
func (j *job) extend(path string, chunk []byte) (wire.FileInfo, error) {
	if j.written == "" || followLinks(path) != j.written {
		return wire.FileInfo{}, fmt.Errorf("the call is not writing %s", path)
	}
	file, err := os.OpenFile(j.written, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return wire.FileInfo{}, err
	}
	defer j.record().add(j.written)
	_, err = file.Write(chunk)
	return wire.FileInfo{Path: path}, errors.Join(err, file.Close())
}
