"""Writes programs, shortcuts and packages as Windows keeps them."""

import struct

from computer_use.adapters.launch.windows_catalogue import Package

MANIFEST = """<Package xmlns="http://schemas.microsoft.com/appx/manifest/foundation/windows10"
    xmlns:uap="http://schemas.microsoft.com/appx/manifest/uap/windows10"><Applications>
  <Application Id="App" Executable="{program}" EntryPoint="{entry}">
    <uap:VisualElements DisplayName="{shown}"/></Application>
  <Application Id="Helper" Executable="helper.exe">
    <uap:VisualElements DisplayName="Helper" AppListEntry="none"/></Application>
</Applications></Package>"""


def program(path, *, console=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack("<2s58xI4s88xH", b"MZ", 64, b"PE", 3 if console else 2))
    return path


def shortcut(path, target, arguments=""):
    """Its target is in the block for paths with variables."""
    header = struct.pack("<I16xI52x", 0x4C, 0x20 | 0x80 | 0x200)
    words = struct.pack("<H", len(arguments)) + arguments.encode("utf-16-le")
    block = struct.pack("<II260x520s", 0x314, 0xA0000001, str(target).encode("utf-16-le"))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(header + words + block + bytes(4))
    return path


def package(folder, name, program, shown, entry="App"):
    (folder / name).mkdir(parents=True)
    manifest = MANIFEST.format(program=program, shown=shown, entry=entry)
    (folder / name / "AppxManifest.xml").write_text(manifest, "utf-8-sig")
    return Package(f"{name}_1.0.0.0_x64__8wekyb3d8bbwe", str(folder / name))
