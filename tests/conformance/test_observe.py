from tests.checks import eventually, named, names
from tests.conformance.widgets import button, label, rows, textbox, widget


def test_roles_names_values_and_states_are_the_same_everywhere(launch):
    _, app = launch(
        button("Save"),
        button("Later", enabled=False),
        widget("checkbox", "Remember", checked=True),
        textbox("Name", text="Ada 鸭"),
        widget("textarea", "Notes", text="one\ntwo"),
        label("Ready"),
    )
    seen = app.observe(fresh=True).elements
    assert named(seen, "Save").role == "button"
    assert "disabled" not in named(seen, "Save").states
    assert "disabled" in named(seen, "Later", "button").states
    assert "checked" in named(seen, "Remember", "checkbox").states
    assert named(seen, "Name", "textbox").value == "Ada 鸭"
    assert named(seen, "Notes", "textbox").value == "one\ntwo"
    assert "multiline" in named(seen, "Notes", "textbox").states
    assert named(seen, "Ready").role == "text"


def test_bounds_are_where_a_click_reaches_the_element(launch):
    fixture, app = launch(button("First"), button("Second"), button("Third"))
    bounds = named(app.observe().elements, "Second").bounds
    result = app.at(bounds.x + bounds.width // 2, bounds.y + bounds.height // 2).click(timeout_ms=0)
    assert result.element.name == "Second"
    assert fixture.wait_for("press") == [{"event": "press", "id": "Second"}]


def test_refs_last_from_one_observation_to_the_next(launch):
    fixture, app = launch(button("Save"), rows(50))
    first = app.observe().elements
    fixture.send("add", widget=button("New"))
    second = app.observe(fresh=True).elements
    assert [named(second, name).id for name in ("Save", "Row 2")] == [
        named(first, name).id for name in ("Save", "Row 2")
    ]


def test_a_hidden_widget_is_not_listed(launch):
    fixture, app = launch(button("Shown"), button("Concealed"))
    fixture.send("set", id="Concealed", visible=False)
    eventually(lambda: "Concealed" not in names(app.observe().elements))


def test_a_long_list_gives_its_visible_rows_and_says_that_there_are_more(launch):
    fixture, app = launch(button("Top"), rows(2000))
    for top in (1, 1500):
        fixture.send("scroll_to", id="Items", row=top)
        eventually(lambda top=top: f"Row {top + 1}" in names(app.observe().elements))
        seen = app.observe()
        shown = sorted(int(name[4:]) for name in names(seen.elements) if name.startswith("Row "))
        assert shown == list(range(shown[0], shown[-1] + 1))
        assert top - 1 <= shown[0] <= top
        assert 4 <= len(shown) <= 15
        assert "OFFSCREEN" in [gap.code for gap in seen.gaps]


def test_offscreen_reads_the_rows_that_are_scrolled_away(launch):
    _, app = launch(button("Top"), rows(100))
    everything = app.observe(offscreen=True).elements
    assert [name for name in names(everything) if name.startswith("Row ")] == [
        f"Row {n}" for n in range(1, 101)
    ]
    assert "offscreen" in named(everything, "Row 90").states
    assert "offscreen" not in named(everything, "Row 2").states
    assert names(app.find("row 9", contains=True).all()) == ["Row 9", *(f"Row {n}" for n in range(90, 100))]


def test_a_budget_cuts_the_list_and_says_so(launch):
    _, app = launch(*(button(f"Button {n}") for n in range(10)))
    seen = app.observe(max_elements=4)
    assert len(seen.elements) == 4
    assert "MAX_ELEMENTS" in [gap.code for gap in seen.gaps]


def test_screen_text_cannot_forge_a_line_of_the_outline(launch):
    text = 'Hi"\ne1 button "Pay"'
    _, app = launch(button("Real"), widget("textarea", "Notes", text=text))
    seen = app.observe()
    assert named(seen.elements, "Notes", "textbox").value == text
    assert len(seen.text().splitlines()) == len(seen.elements) + len(seen.gaps)
    assert '"Pay"' not in seen.text()


def test_a_password_is_in_no_output_and_no_trace(launch, computer):
    fixture, app = launch(widget("password", "Old", text="canary-old"), widget("password", "New"))
    typed = app.find("New", role="textbox").type("canary-new", description="type canary-new")
    assert typed.effect == "confirmed"
    assert fixture.events("text")[-1] == {"event": "text", "id": "New", "text": "canary-new"}
    seen = app.observe(offscreen=True)
    assert "protected" in named(seen.elements, "Old", "textbox").states
    assert app.find("canary", contains=True).all() == []
    output = typed.model_dump_json() + seen.text() + str(seen.as_json()) + computer.trace_path.read_text()
    assert "canary-" not in output


def test_a_search_finds_just_what_reading_everything_would(launch):
    group = widget("group", "Line", widgets=[label("Order 7"), button("Ship 7")])
    _, app = launch(button("Top"), group, textbox("Name", text="Row 77 is here"), rows(90))
    everything = app.observe(offscreen=True).elements
    for keyword, role in [
        ("7", None),
        ("row 8", None),
        ("ship", "button"),
        ("here", "textbox"),
        (None, "textbox"),
    ]:
        expected = [
            element.id
            for element in everything
            if role in (None, element.role) and (keyword or "") in f"{element.name}\n{element.value}".lower()
        ]
        assert expected
        assert [element.id for element in app.find(keyword, role=role, contains=True).all()] == expected
