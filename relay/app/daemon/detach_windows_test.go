package daemon

import (
	"errors"
	"os"
	"os/exec"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

// processesEverIn counts the processes that have been part of a job.
func processesEverIn(t *testing.T, job windows.Handle) uint32 {
	var accounting struct {
		_                               [4]int64
		_, total, active, endedByLimits uint32
	}
	if err := windows.QueryInformationJobObject(job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil); err != nil {
		t.Fatal(err)
	}
	return accounting.total
}

func TestADetachedProcessLeavesTheJobIfItMay(t *testing.T) {
	job, err := windows.CreateJobObject(nil, nil)
	if err := errors.Join(err, windows.AssignProcessToJobObject(job, windows.CurrentProcess())); err != nil {
		t.Fatal(err)
	}
	for flags, joining := range map[uint32]uint32{windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK: 0, 0: 1} {
		var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		limits.BasicLimitInformation.LimitFlags = flags
		if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
			t.Fatal(err)
		}
		before := processesEverIn(t, job)
		cmd, err := startDetached(func() *exec.Cmd { return exec.Command(os.Args[0], "-test.run=^$") })
		if err := errors.Join(err, cmd.Wait()); err != nil {
			t.Fatal(err)
		}
		if joined := processesEverIn(t, job) - before; joined != joining {
			t.Errorf("%d processes joined a job with the limits %#x", joined, flags)
		}
	}
}
