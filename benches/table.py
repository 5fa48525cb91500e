"""The results as text."""

from collections.abc import Iterator

from benches.findings import Line, Series, Verdict

TITLES = {
    "fresh": "Fresh observation",
    "controls": "Visible controls that a peer lists",
    "unchanged": "Observing an unchanged window again",
    "click": "Click, settle, verify and diff",
    "find": "Find and press in a 1,000-row page",
    "browser": "The browser adapter",
    "screenshot": "A window's screenshot, as a PNG",
    "ocr": "Reading 20 lines of drawn text",
    "typing": "Entering and verifying 1,000 characters",
    "commands": "Each command in GTK 3",
    "others": "The other commands",
    "cli": "A warm CLI observe of an unchanged window",
    "mcp": "A call through MCP, against the same from Python",
    "agents": "A step of an agent loop, model time aside",
    "outline": "Text outline",
    "scale": "Ten times the rows, same viewport",
    "memory": "Daemon memory",
}
COLUMNS = f"{'median ms':>11}{'p95 ms':>11}{'samples':>9}{'elements':>10}"


def render(lines: list[Line]) -> Iterator[str]:
    for row, title in TITLES.items():
        if not (members := [line for line in lines if line.row == row]):
            continue
        yield f"\n{title:<52}{COLUMNS if any(line.ours for line in members) else ''}".rstrip()
        for line in members:
            texts = [
                *map(_timings, line.ours + line.peers),
                *line.notes,
                *map(_judgement, line.verdicts),
                *([f"ERROR {line.error}"] if line.error else []),
            ]
            for index, text in enumerate(texts):
                yield f"  {'' if index else line.subject:<32}{text}".rstrip()
    outcomes = [verdict.met for line in lines for verdict in line.verdicts]
    errors = sum(bool(line.error) for line in lines)
    yield f"\nTargets: {outcomes.count(True)} met, {outcomes.count(False)} missed. Errors: {errors}."


def _timings(series: Series) -> str:
    if not series.ms:
        return f"{series.name:<18}{series.failure}"
    elements = "" if series.elements is None else f"{series.elements:,}"
    figures = f"{series.median:>11,.2f}{series.p95:>11,.2f}{len(series.ms):>9}{elements:>10}"
    return f"{series.name:<18}{figures}  {series.note}"


def _judgement(verdict: Verdict) -> str:
    value = "not measured" if verdict.value is None else f"{round(verdict.value, 2):g}{verdict.unit}"
    if verdict.met is None:
        return f"=> {verdict.what}: {value}"
    target = f"at most {verdict.at_most}" if verdict.at_least is None else f"at least {verdict.at_least}"
    return f"=> {verdict.what}: {value} (target {target}{verdict.unit}) {'met' if verdict.met else 'MISSED'}"
