"""Requests to model servers, through the official SDKs and with their retries."""

from typing import Any, NamedTuple
from urllib.parse import urlsplit

from computer_use import extras
from computer_use.agents.settings import ModelSettings
from computer_use.protocol.errors import ComputerUseError, ErrorCode

Message = dict[str, Any]

_SHOWN_OF_A_COMPLAINT = 300


class Answer(NamedTuple):
    text: str
    #: False if the model was cut off.
    is_whole: bool
    #: With the Responses API, what the next request can go on from.
    id: str | None = None

    @property
    def problem(self) -> str | None:
        if not self.is_whole:
            return "The model's reply was cut off before its end."
        return None if self.text.strip() else "The model's reply was empty."


def failed(
    url: str, problem: str, code: ErrorCode = ErrorCode.MODEL_FAILED, **details: Any
) -> ComputerUseError:
    host = urlsplit(url).netloc.rpartition("@")[2]  # The rest of an address can hold a key.
    return ComputerUseError(code, f"The model server at {host} {problem}", details)


def refused(url: str, status: int, body: object, key: str) -> ComputerUseError:
    if status in (401, 403):
        # Its own words are left out, as they tend to quote a part of the key.
        return failed(url, f"refused the API key (HTTP {status}). Check the key.", httpStatus=status)
    advice = (
        "It is limiting the rate of requests. Try again later."
        if status == 429
        else "Try again later."
        if status >= 500
        else "Check the address and the model's name."
    )
    for wrapper in ("error", "detail", "message"):
        body = body.get(wrapper, body) if isinstance(body, dict) else body
    complaint = str(body or "")
    said = (complaint.replace(key, "••••") if key else complaint)[:_SHOWN_OF_A_COMPLAINT]
    return failed(url, f"answered HTTP {status}: {said!r}. {advice}", httpStatus=status)


def timed_out(url: str) -> ComputerUseError:
    return failed(url, "timed out. Give it longer with --timeout-ms.", ErrorCode.TIMEOUT)


def broken_off(url: str, error: Exception) -> ComputerUseError:
    from computer_use.agents.bounded_client import MAX_ANSWER, TooLarge

    if isinstance(error.__cause__ or error, TooLarge):
        return failed(url, f"gave an answer of over {MAX_ANSWER} bytes. Check the address.")
    return failed(url, "cannot be reached, or broke off its answer. Check the address, and that it is up.")


def nonsensical(url: str) -> ComputerUseError:
    return failed(url, "gave an answer that is empty, cut off or not in its API's format. Check the address.")


class OpenAIServer:
    def __init__(self, settings: ModelSettings) -> None:
        extras.AGENT.load("openai")
        import openai

        from computer_use.agents.bounded_client import BoundedClient

        self.settings = settings
        self._client = openai.OpenAI(
            base_url=settings.base_url,
            # Left empty, these would come from OPENAI_* variables, which are not meant for this server.
            api_key=settings.api_key or "none",
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
            timeout=settings.timeout_ms / 1000,
            http_client=BoundedClient(follow_redirects=True),
        )

    def ask(self, messages: list[Message], previous: str | None = None) -> Answer:
        """`messages` are as Chat Completions takes them. `previous` is an id from the Responses API."""
        try:
            return (
                self._respond(messages, previous) if self.settings.use_responses_api else self._chat(messages)
            )
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
            raise nonsensical(self.settings.base_url) from None

    def _chat(self, messages: list[Message]) -> Answer:
        choice = self._post("/chat/completions", messages=messages, max_tokens=self.settings.max_tokens)[
            "choices"
        ][0]
        content = choice["message"].get("content") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        return Answer(text, choice.get("finish_reason") not in ("length", "content_filter"))

    def _respond(self, messages: list[Message], previous: str | None) -> Answer:
        response = self._post(
            "/responses",
            input=[*map(_as_input, messages)],
            previous_response_id=previous,
            max_output_tokens=self.settings.max_tokens,
        )
        if error := response.get("error"):
            raise refused(self.settings.base_url, 200, error, self.settings.api_key)
        parts = (part for item in response["output"] if item["type"] == "message" for part in item["content"])
        text = "".join(part["text"] for part in parts if part["type"] == "output_text")
        return Answer(text, response.get("status") in ("completed", None), response["id"])

    def _post(self, path: str, **fields: Any) -> Any:
        import openai

        from computer_use.agents.bounded_client import TooLarge

        settings = self.settings
        body = {"model": settings.model, "temperature": 0}
        body |= {name: value for name, value in fields.items() if value is not None}
        if "doubao" in settings.model.casefold():
            body["thinking"] = {"type": "disabled"}
        try:
            # The typed methods walk the whole history on each call, which costs more than a click.
            return self._client.post(path, body=body, cast_to=object)
        except openai.APIStatusError as error:
            raise refused(settings.base_url, error.status_code, error.body, settings.api_key) from None
        except openai.APITimeoutError:
            raise timed_out(settings.base_url) from None
        except openai.APIResponseValidationError:
            raise nonsensical(settings.base_url) from None
        except (openai.OpenAIError, TooLarge) as error:
            raise broken_off(settings.base_url, error) from None


def _as_input(message: Message) -> Message:
    if isinstance(message["content"], str):
        return message
    parts = [
        {"type": "input_text", "text": part["text"]}
        if part["type"] == "text"
        else {"type": "input_image", "image_url": part["image_url"]["url"], "detail": "auto"}
        for part in message["content"]
    ]
    return message | {"content": parts}
