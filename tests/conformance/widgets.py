"""Shorthand for scenes. A widget's id is its label unless it is given one."""


def widget(kind, label, **more):
    return {"kind": kind, "id": label, "label": label, **more}


def button(label, **more):
    return widget("button", label, **more)


def label(text, **more):
    return widget("label", text, **more)


def textbox(label, **more):
    return widget("textbox", label, **more)


def menu(label, *items):
    entries = [item if isinstance(item, dict) else entry(item) for item in items]
    return widget("menu", label, items=entries)


def entry(label, **more):
    return {"id": label, "label": label, **more}


def combo(label, *options):
    return widget("combo", label, items=[*map(entry, options)], text=options[0])


def rows(count):
    return widget("list", "Items", rows=count)


def counter(name="Primary"):
    return button(name, counts="count"), label("Count: 0", id="count")


QUESTION = {"title": "Question", "widgets": [label("Are you sure?"), button("Yes", closes=True)]}
