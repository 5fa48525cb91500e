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
