"""Swing joins the accessibility bus only through java-atk-wrapper, which Debian leaves switched off."""

import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

_JAR = Path("/usr/share/java/java-atk-wrapper.jar")
_LIBRARY = "*/jni/libatk-wrapper.so"
_LONGEST_SCRIPT = 64 * 1024
_RUNS_JAVA = re.compile(rb"(?<![a-z])java(?![a-z])", re.IGNORECASE)


def accessible_java(program: str, environ: Mapping[str, str]) -> dict[str, str]:
    """The variables that load the wrapper. Java does not start if told to load one that it cannot find."""
    options = environ.get("JAVA_TOOL_OPTIONS", "")
    if "assistive_technologies" in options or not _JAR.is_file() or not _starts_java(program, environ):
        return {}
    library = next(Path("/usr/lib").glob(_LIBRARY), None)
    if library is None:
        return {}
    wrapper = (
        f"-Xbootclasspath/a:{_JAR} -Dsun.boot.library.path={library.parent} "
        "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper"
    )
    return {"JAVA_TOOL_OPTIONS": f"{options} {wrapper}".strip()}


def _starts_java(program: str, environ: Mapping[str, str]) -> bool:
    """Java itself, or a script that speaks of it. A Flatpak or a snap, which lacks the jar, is neither."""
    if Path(program).name == "java":
        return True
    with suppress(OSError), Path(shutil.which(program, path=environ.get("PATH")) or "").open("rb") as file:
        return file.read(2) == b"#!" and _RUNS_JAVA.search(file.read(_LONGEST_SCRIPT)) is not None
    return False
