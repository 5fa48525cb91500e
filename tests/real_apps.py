"""How tests and benchmarks start real apps: with settings of their own, and without going online."""

SETTINGS = """\
[org/gnome/calculator]
refresh-interval=0
"""

CHROMIUM_FLAGS = [
    "--no-sandbox",
    "--no-first-run",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def private_settings(folder):
    """Environment variables that keep all that apps store in `folder`.

    GNOME Calculator fetches exchange rates as it starts unless its refresh-interval is 0.
    """
    keyfile = folder / "config/glib-2.0/settings/keyfile"
    keyfile.parent.mkdir(parents=True, exist_ok=True)
    keyfile.write_text(SETTINGS)
    places = {f"XDG_{name.upper()}_HOME": str(folder / name) for name in ("config", "data", "state", "cache")}
    return {**places, "GSETTINGS_BACKEND": "keyfile"}


def orders_page(path, rows):
    """A long table with a button in each row. Pressing one names it in the title."""
    row = "<tr><td>Order {0}</td><td>Item {0}</td><td><button onclick='ship({0})'>Ship {0}</button></td></tr>"
    script = "<script>function ship(number) { document.title = 'Shipped ' + number }</script>"
    body = "".join(row.format(number) for number in range(1, rows + 1))
    path.write_text(f"<!doctype html><title>Orders</title>{script}<h1>Orders</h1><table>{body}</table>")
    return path


def write_sheet(path, rows):
    """A flat OpenDocument spreadsheet, which is one XML file."""

    def cell(value):
        number = f'office:value-type="float" office:value="{value}"'
        kind = 'office:value-type="string"' if isinstance(value, str) else number
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    path.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {spaces} office:version="1.3" '
        'office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>'
        f'<table:table table:name="Sheet1">{table}</table:table>'
        "</office:spreadsheet></office:body></office:document>",
        "utf-8",
    )
    return path
