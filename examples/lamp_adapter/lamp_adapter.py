"""An adapter for a lamp, whose whole state is a file in the home folder."""

import json
from pathlib import Path

from computer_use import Adapter


class Lamp(Adapter):
    name = "lamp"

    def __init__(self):
        self.file = Path.home() / "lamp.json"

    def state(self):
        return json.loads(self.file.read_text()) if self.file.exists() else {"on": False, "room": ""}

    def windows(self):
        return [{"id": "panel", "title": "Lamp"}]

    def nodes(self, window, everything, timeout):
        state = self.state()
        return [
            {"id": "panel", "role": "window", "name": "Lamp"},
            {"id": "power", "role": "switch", "name": "Power", "states": ["checked"] * state["on"]},
            {"id": "room", "role": "textbox", "name": "Room", "value": state["room"]},
        ]

    def perform(self, window, node, request):
        state = self.state()
        match node, request["kind"]:
            case "power", "press":
                state["on"] = not state["on"]
            case "room", "edit":
                state["room"] = request["value"]
            case _:
                return False
        self.file.write_text(json.dumps(state))
        return True
