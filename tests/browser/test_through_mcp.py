from tests.mcp_host import in_process, over_stdio, ref_in


def test_the_browser_is_a_tool_and_is_confined_like_any_app(site):
    first, second = site.page("<input aria-label='Query'>"), site.page("<h1>Second page</h1>", "/second")
    with over_stdio("--app", "browser") as host:
        field = ref_in(host.text("open", url=first), 'textbox "Query"')
        assert "confirmed" in host.text("type", ref=field, text="ducks")
        assert "Second page" in host.text("browser", url=second)
        assert second in host.text("browser", command="tabs")
    with in_process("Mousepad", fake=False) as host:
        for tool, arguments in [
            ("open", {"url": first}),
            ("open", {"cdp": first}),
            ("observe", {"app": "browser"}),
            ("browser", {"url": first}),
            ("browser", {"command": "tabs"}),
            ("browser", {"operation": "quit"}),
        ]:
            assert host.error(tool, **arguments)["details"].get("ruleId") == "blocked.confined", arguments
        assert host.text("list") == "No windows."
