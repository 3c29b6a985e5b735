package persist

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// NFS gives an exclusive lock only on a file that is open for writing.
func TestLockFileIsOpenForWriting(t *testing.T) {
	path, _, _ := newRun(t)
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); target == resolve(path)+lockSuffix {
			// The link's permissions are those with which the file was opened.
			if link, err := os.Lstat(descriptor); err != nil || link.Mode()&0o200 == 0 {
				t.Errorf("the lock is open as %v, %v", link.Mode(), err)
			}
			return
		}
	}
	t.Error("the lock is not open")
}

// withoutLocks calls use on a thread of its own, on which every flock fails with errno.
func withoutLocks(t *testing.T, errno syscall.Errno, use func()) {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the number of the system call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_FLOCK, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	refusal := make(chan syscall.Errno)
	go func() {
		runtime.LockOSThread() // The thread and its filter end with the goroutine.
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
		_, _, refused := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program)))
		if refused == 0 {
			use()
		}
		refusal <- refused
	}()
	if refused := <-refusal; refused != 0 {
		t.Skip("system calls cannot be made to fail here:", refused)
	}
}

func TestFileSystemWithoutLocksIsNamed(t *testing.T) {
	for _, errno := range []syscall.Errno{unix.ENOLCK, unix.ENOSYS, unix.EOPNOTSUPP, 524} {
		path, w, contents := newRun(t)
		check(t, w.Close())
		var writing, reading, salvaging error
		withoutLocks(t, errno, func() {
			_, _, writing = OpenWriter(path)
			_, reading = Read(path)
			_, salvaging = Salvage(path)
		})
		expectError(t, writing, "has no file locks")
		expectError(t, reading, "has no file locks")
		check(t, salvaging)
		expectContents(t, path, contents)
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
			t.Errorf("%v: the folder holds %v", errno, files)
		}
	}
}
