"""One of the four clients: which step it takes next, and what it remembers."""

import random
import time

from tests.soak.records import LOOKS, Step
from tests.soak.stage import CLIENTS, LISTS

#: Each pass through these, in a new order, has every kind of step.
REPERTOIRE = [
    *[("observe", "")] * 8,
    ("observe", "fresh"),
    *[("find", ""), ("text", "")] * 3,
    *[("click", "keyword"), ("click", "keyword by pointer"), ("click", "ref"), ("click", "point")] * 2,
    *[("type", ""), ("type", "by keys"), ("type", "over"), ("type", "over by keys")] * 2,
    ("type", "borrowed by keys"),
    ("key", ""),
    *[("check", ""), ("uncheck", ""), ("scroll", "")] * 2,
]
#: A drag keeps the others from the pointer for a third of a second, so it is in few passes.
PASSES_TO_A_DRAG = 3
_CHORDS = dict(zip(CLIENTS, ("f3", "f5", "f9", "f11"), strict=True))


class Client:
    def __init__(self, name, interface, stage, seed):
        self.name, self.interface, self._stage = name, interface, stage
        self._random = random.Random(f"{seed} {name}")
        self._plan, self._passes = [], 0
        self._refs = {}
        #: The pids of the apps whose list it has scrolled down.
        self._scrolled = set()
        #: The step that is under way.
        self.current = None

    def take_step(self, number):
        if not self._plan:
            self._plan = REPERTOIRE + [("drag", "")] * (self._passes % PASSES_TO_A_DRAG == 0)
            self._random.shuffle(self._plan)
            self._passes += 1
        command, manner = self._plan.pop()
        cast = dict(self._stage.cast)
        actor = cast[self._random.choice(sorted(cast))]
        if command == "scroll":
            actor = cast.get(LISTS.get(self.name), actor)
            command = command if LISTS.get(self.name) in cast else "observe"
        if manner == "ref" and (actor.pid, f"Left {self.name}") not in self._refs:
            command, manner = "observe", ""
        target, fields = self._aim(number, actor, command, manner)
        step = Step(number, self.name, actor.pid, command, target, fields, manner, start=time.monotonic())
        self.current = step
        answer = self.interface.call(command, {"pid": actor.pid, "description": step.description, **fields})
        step.end, self.current = time.monotonic(), None
        self._note(step, answer)
        return step

    def _aim(self, number, actor, command, manner):
        button = f"{self._random.choice(['Left', 'Right'])} {self.name}"
        line, box = f"Line {self.name}", f"Box {self.name}"
        route = {"input": "global-hid"} if manner.endswith(("by keys", "by pointer")) else {}
        match command, manner:
            case "observe", _:
                return line, {"fresh": True} if manner else {}
            case "find" | "text", _:
                return line, {"keyword": line, "role": "textbox"}
            case "click", "ref":
                return button, {"ref": self._refs[actor.pid, button]}
            case "click", "point":
                (left, top), (x, y) = actor.place, actor.buttons[button]
                return button, {"x": left + x, "y": top + y}
            case "click", _:
                return button, {"keyword": button, **route}
            case "drag", _:  # It ends on the button where it began, which makes it a press.
                return button, {"keyword": button, "delta_x": 4, "delta_y": 0}
            case "type", _:
                text = f"{self.name}{number}{'é' if 'borrowed' in manner else 'Z'}"
                over = {"replace": True} if "over" in manner else {}
                return line, {"keyword": line, "text": text, **route, **over}
            case "key", _:
                chord = f"{self._random.choice(['ctrl', 'shift', 'ctrl+shift'])}+{_CHORDS[self.name]}"
                return chord, {"key": chord}
            case "scroll", _:
                direction = "up" if actor.pid in self._scrolled else "down"
                return "List", {"keyword": "List", "direction": direction, "amount": 1}
        return box, {"keyword": box}

    def _note(self, step, answer):
        if error := answer.get("error"):
            step.code, step.message = error["code"], error["message"]
            step.delivered = error["details"].get("delivered", "unsaid")
        step.effect = answer.get("effect")
        if step.command == "scroll" and step.may_have_acted:
            self._scrolled ^= {step.pid}
        if step.command not in LOOKS or error:
            return
        for element in answer.get("elements", []):
            if element.get("name", "").endswith(f" {self.name}"):
                self._refs[step.pid, element["name"]] = element["id"]
            if element.get("name") == step.target:
                step.value = element.get("value", "")
        if step.command == "text":
            step.value = answer["text"] or ""
