"""The same steps as `real_apps.py`, on the in-memory desktop that every system has."""

from computer_use import Computer, ComputerUseError

with Computer(fake=True) as computer:
    app = computer.app("Fake Target App")
    print("click:", app.find("Primary").click().effect)
    print("type:", app.find("Main Input").type("héllo 鸭子 🦆").effect)
    print(app.observe().text())
    try:
        computer.app("Terminal").type("echo hello")
    except ComputerUseError as error:
        print("Terminal:", error)
    else:
        raise SystemExit("The terminal was typed into.")
    print("The trace is in", computer.trace_path)
