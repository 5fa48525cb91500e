"""The `screenshot` command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from computer_use.adapters.pictures import Capture
from computer_use.policy import AppFacts, Facts, Ruling
from computer_use.protocol.elements import Element
from computer_use.protocol.errors import ComputerUseError, ErrorCode
from computer_use.protocol.pictures import Picture
from computer_use.protocol.requests import Screenshot
from computer_use.runtime import screenshots, targets
from computer_use.runtime.blanking import Censor
from computer_use.runtime.context import Context
from computer_use.runtime.scene import Scene
from computer_use.runtime.step import COMMAND, Step
from computer_use.whole_files import write_whole

_SCREEN = AppFacts("Screen", ("Screen",))
_PNG = b"\x89PNG"


def take(context: Context, request: Screenshot, *, keep: bool = True) -> tuple[Step, Picture]:
    """With no `out` it is written beside the trace, if `keep` is set."""
    with Step(context, COMMAND, request) as step:
        scene, window = None, None
        if request.names_window:
            resolved = targets.resolve(context, request)
            scene, window = Scene(context, step, request, resolved), resolved.window
        else:
            step.require(decide_on_screen(context))
        path = _destination(context, step, request.out, scene) if request.out else None
        censor = Censor(context, (window, step.decision.rule_id) if window and step.decision else None)
        capture = censor.capture(window, request.region)
        if scene and window:
            censor.require_shown(window)
            step.target = scene.target
        if request.max_size:
            capture.fit(request.max_size)
        marks, listing = _mark(censor, capture, scene) if request.marks else (None, [])
        screenshot_id, png = screenshots.remember(context, capture, window), capture.png()
        if path:
            with _blaming(path):
                write_whole(path, png)
        elif keep:
            path = screenshots.keep_with_trace(context, screenshot_id, png)
        (width, height), area = capture.size, capture.area
        if (
            kept := path
            and path.parent.name == context.session.trace.id
            and f"{path.parent.name}/{path.name}"
        ):
            step.pictures["after"] = {
                "id": screenshot_id,
                "path": kept,
                "width": width,
                "height": height,
                "area": area.as_json(),
            }
        picture = Picture(
            id=screenshot_id,
            path=str(path) if path else None,
            width=width,
            height=height,
            area=area,
            scale=width / area.width,
            blanked=censor.blanked,
            marks=marks,
            png=png,
        )
        step.png = png
        step.details = lambda: {"screenshot": picture.as_json()}
        step.text = lambda: "\n".join([*_in_words(picture), *listing])
        return step, picture


def decide_on_screen(context: Context, path: Path | None = None, app: AppFacts = _SCREEN) -> Ruling:
    """A file's default is about apps, and holds by blanking their windows."""
    return context.policy.decide(Facts("screenshot", app, path=path, incidental=True))


def _mark(censor: Censor, capture: Capture, scene: Scene | None) -> tuple[list[Element], list[str]]:
    if scene:
        seen = scene.step.after = scene.step.store(scene.look())
        scene.show(seen, whole=False)
    marked = [
        capture.mark(snapshot) for snapshot in ([seen.snapshot] if scene else censor.snapshots(capture))
    ]
    return [element for elements, _ in marked for element in elements], [text for _, text in marked if text]


def _destination(context: Context, step: Step, out: str, scene: Scene | None) -> Path:
    given = context.caller.cwd / out
    path = Path(os.path.realpath(given))
    for spelling in (path, Path(os.path.normpath(given))):
        decision = decide_on_screen(context, spelling, scene.app.facts if scene else _SCREEN)
        if decision.status != "allowed" and decision.rule_id != (step.decision and step.decision.rule_id):
            step.require(decision)
    with _blaming(path):
        if out.endswith(("/", os.sep)) or (path.exists() and not _may_replace(path)):
            raise OSError(0, "it is a folder, or a file that is not a PNG")
    return path


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_PNG)) in (_PNG, b"") or path.suffix.lower() == ".png"


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot write {path}: {error.strerror}. Give --out another path."
        raise ComputerUseError(ErrorCode.INVALID_ACTION_INPUT, message) from None


def _in_words(picture: Picture) -> Iterator[str]:
    area = ",".join(map(str, picture.area.as_json().values()))
    yield f"screenshot {picture.id}: {picture.width}x{picture.height} pixels of {area} in {picture.path}"
    for rule in dict.fromkeys(part.rule_id for part in picture.blanked):
        yield f"Blanked by the rule {rule}." if rule else "A covered part is blank: the app has not drawn it."
