"""A long-lived user of the library, in a process of its own so that its memory can be measured."""

import faulthandler
import json
import sys

from computer_use import Computer, ComputerUseError


def call(computer, command, fields):
    aim = app = computer.app(pid=fields.pop("pid"))
    if "ref" in fields:
        aim = app.ref(fields.pop("ref"))
    elif "x" in fields:
        aim = app.at(fields.pop("x"), fields.pop("y"))
    elif "keyword" in fields:
        aim = app.find(fields.pop("keyword"), role=fields.pop("role", None))
    match command:
        case "observe":
            return {"elements": [it.as_json() for it in app.observe(fresh="fresh" in fields).elements]}
        case "find":
            return {"elements": [it.as_json() for it in aim.all()]}
        case "text":
            return {"text": aim.text()}
    return {"effect": getattr(aim, command)(**fields).effect}


def main():
    with Computer() as computer:
        print("ready", flush=True)
        for line in sys.stdin:
            faulthandler.dump_traceback_later(float(sys.argv[1]), exit=True)
            try:
                answer = call(computer, *json.loads(line))
            except ComputerUseError as error:
                answer = {"error": {"code": error.code, "message": error.message, "details": error.details}}
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
