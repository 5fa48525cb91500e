"""A report as the JUnit XML that CI systems read."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from computer_use.usecases import texts
from computer_use.usecases.results import Report

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(report: Report) -> bytes:
    seconds = f"{sum(case.duration_ms for case in report.cases) / 1000:.3f}"
    totals = {"tests": str(len(report.cases)), "failures": str(report.failed), "errors": "0", "time": seconds}
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name="usecases", skipped=str(report.skipped))
    for case in report.cases:
        name, took = f"{case.id} {case.title}".strip(), f"{case.duration_ms / 1000:.3f}"
        test = SubElement(suite, "testcase", classname="usecases", name=name, time=took)
        if case.error:
            failure = SubElement(test, "failure", type=case.error.code, message=case.reason or "")
            failure.text = "\n".join(texts.story(case))
        elif case.status == "skipped":
            SubElement(test, "skipped", message=case.reason or "")
        if case.trace_path:
            SubElement(test, "system-out").text = f"Trace: {case.trace_path}"
    indent(root)
    document = _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{document}\n'.encode()
