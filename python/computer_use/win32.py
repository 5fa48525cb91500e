"""Who a Windows process is, and objects that only its user can open. The thin client imports this."""

import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import os
from ctypes import byref, c_ulong, c_void_p, c_wchar_p

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_security = ctypes.WinDLL("advapi32", use_last_error=True)

_PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
_TOKEN_QUERY = 0x8
_TOKEN_USER, _TOKEN_INTEGRITY_LEVEL, _TOKEN_LOGON_SID = 1, 25, 28
_SDDL_REVISION_1 = 1
_SE_KERNEL_OBJECT = 6
_OWNER, _DACL = 0x1, 0x4
#: In pointers: room for the largest SID and the structure that points to it.
_TOKEN_ANSWER = 32


def _require(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())


def _spelled(sid: c_void_p) -> str:
    text = c_wchar_p()
    _require(_security.ConvertSidToStringSidW(sid, byref(text)))
    try:
        return text.value or ""
    finally:
        _kernel.LocalFree(text)


def _sid_in(token: c_void_p, kind: int) -> str:
    answer, size = (c_void_p * _TOKEN_ANSWER)(), c_ulong()
    _require(_security.GetTokenInformation(token, kind, answer, ctypes.sizeof(answer), byref(size)))
    # The logon SID comes as a list of groups, after their count.
    return _spelled(c_void_p(answer[1 if kind == _TOKEN_LOGON_SID else 0]))


class Standing:
    """All that decides what a process may do. Raises `OSError` for one that is out of our reach."""

    def __init__(self, pid: int) -> None:
        token, process = c_void_p(), _winapi.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid)
        try:
            _require(_security.OpenProcessToken(c_void_p(process), _TOKEN_QUERY, byref(token)))
        finally:
            _winapi.CloseHandle(process)
        try:
            self.user = _sid_in(token, _TOKEN_USER)
            self.integrity = _sid_in(token, _TOKEN_INTEGRITY_LEVEL)
            self.is_restricted = bool(_security.IsTokenRestricted(token))
            try:
                self.logon = _sid_in(token, _TOKEN_LOGON_SID)
            except OSError:
                self.logon = self.user  # Some services have none.
        finally:
            _kernel.CloseHandle(token)

    def __str__(self) -> str:
        return f"{self.user} {self.logon} {self.integrity} {self.is_restricted}"


class Access(ctypes.Structure):
    """A SECURITY_ATTRIBUTES, made from the text form of a security descriptor."""

    _fields_ = (("length", c_ulong), ("descriptor", c_void_p), ("inherit", ctypes.c_int))

    def __init__(self, rules: str) -> None:
        made = c_void_p()
        convert = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
        _require(convert(rules, _SDDL_REVISION_1, byref(made), None))
        super().__init__(ctypes.sizeof(self), made, False)

    def __del__(self) -> None:
        _kernel.LocalFree(c_void_p(self.descriptor))


def _only_ours(inherited: str) -> Access:
    return Access(f"D:P(A;{inherited};FA;;;{Standing(os.getpid()).user})(A;{inherited};FA;;;SY)")


def make_private_folder(path: str) -> None:
    """What is made in it is private too. Raises `FileExistsError` as `os.mkdir` does."""
    _require(_kernel.CreateDirectoryW(path, byref(_only_ours("OICI"))))


def make_file_private(path: str) -> None:
    access = _only_ours("")
    # It fails on a volume that has no owners, where modes mean nothing on Unix either.
    _security.SetFileSecurityW(path, _DACL, c_void_p(access.descriptor))


def owner_of(handle: int) -> str:
    owner, descriptor = c_void_p(), c_void_p()
    if error := _security.GetSecurityInfo(
        c_void_p(handle), _SE_KERNEL_OBJECT, _OWNER, byref(owner), None, None, None, byref(descriptor)
    ):
        raise ctypes.WinError(error)
    try:
        return _spelled(owner)
    finally:
        _kernel.LocalFree(descriptor)


def pid_at_pipe(handle: int, *, of_server: bool) -> int:
    ask = _kernel.GetNamedPipeServerProcessId if of_server else _kernel.GetNamedPipeClientProcessId
    pid = c_ulong()
    _require(ask(c_void_p(handle), byref(pid)))
    return pid.value
