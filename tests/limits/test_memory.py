"""What a long-lived process keeps of what it has seen."""

import gc
import tracemalloc

from computer_use.adapters.boundary import as_json, parse_list
from computer_use.protocol.elements import Element


def test_nothing_is_kept_of_elements_that_were_read_and_dropped():
    listed = as_json([{"id": f"e{n}", "role": "text", "name": f"Tick {n}"} for n in range(5000)])
    parse_list(Element, '[{"id": "e", "role": "text"}]')
    tracemalloc.start()
    try:
        assert len(parse_list(Element, listed)) == 5000
        gc.collect()
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < 50_000
