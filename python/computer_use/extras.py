"""The optional extras: whether each is installed, and how to install it."""

import shlex
import subprocess
import sys
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from computer_use.protocol.errors import ComputerUseError, ErrorCode


@dataclass(frozen=True)
class Extra:
    name: str
    purpose: str
    modules: tuple[str, ...]

    def is_installed(self) -> bool:
        return all(map(find_spec, self.modules))

    def load(self, *modules: str) -> None:
        """Imports these of its modules, or all of them."""
        try:
            for module in modules or self.modules:
                import_module(module)
        except ImportError as error:
            raise self.missing(f" ({error})") from None

    def missing(self, why: str = "") -> ComputerUseError:
        message = f"The {self.name} extra is needed for {self.purpose}{why}. {self.advice()}"
        return ComputerUseError(ErrorCode.UNSUPPORTED, message, {"delivered": "no"})

    def advice(self) -> str:
        """It names the extra's own packages, because this project's name is not on PyPI."""
        in_a_clone = f"`pip install {_quoted(f'.[{self.name}]')}` in a clone of the project"
        packages = self._packages()
        return f"Run `{_install_command(packages)}`, or {in_a_clone}." if packages else f"Run {in_a_clone}."

    def _packages(self) -> list[str]:
        from importlib import metadata  # It is slow to import.

        try:
            requirements = [line.partition(";") for line in metadata.requires("computer-use-harness") or []]
        except metadata.PackageNotFoundError:
            return []
        return [package.strip() for package, _, marker in requirements if self.name in marker]


def _install_command(packages: list[str]) -> str:
    """For this very Python, which need not be the one on PATH. An environment that uv made has no pip."""
    python = sys.executable
    words = (
        [python, "-m", "pip", "install"] if find_spec("pip") else ["uv", "pip", "install", "--python", python]
    )
    program = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    return " ".join([program, *map(_quoted, packages)])


def _quoted(requirement: str) -> str:
    """Single quotes where the shell takes them, since JSON leaves those unescaped."""
    return f'"{requirement}"' if sys.platform == "win32" else shlex.quote(requirement)


AGENT = Extra("agent", "the agent loops", ("openai", "typesafe_sdk"))
BROWSER = Extra("browser", "the browser adapter", ("playwright",))
OCR = Extra("ocr", "reading drawn text", ("onnxruntime", "rapidocr", "cv2"))
EXTRAS = {extra.name: extra for extra in (AGENT, BROWSER, OCR)}
