"""Reading the text in a picture, on this machine."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

from turnchart.engine.errors import ServiceError
from turnchart.flows.wine.pictures import missing_extra, prepare, unclear

_ENOUGH_LETTERS = 8
_turn = threading.Lock()


def label_text(data: bytes) -> str:
    """The lines of text in a picture, top to bottom. A picture with none fails as `quality_check_failed`."""
    image = prepare(data)
    with _turn:
        text = _read(image)
        if _letters(text) < _ENOUGH_LETTERS:
            # A bottle lying in a rack.
            text = max(text, _read(image.rotate(90, expand=True)), key=_letters)
    if _letters(text) < 3:
        raise unclear("no text was found")
    return text


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _read(image: Any) -> str:
    return "\n".join(getattr(_reader()(image), "txts", None) or ())


@cache
def _reader() -> Any:
    try:
        import onnxruntime
        import rapidocr
    except ImportError as error:
        raise missing_extra(error) from error
    onnxruntime.set_default_logger_severity(4)
    settings = {"Global.log_level": "critical"}
    # Left to find its own models, rapidocr downloads any that is missing or fails its checksum.
    for step in ("Det", "Cls", "Rec"):
        model = min((Path(rapidocr.__file__).parent / "models").glob(f"*_{step.lower()}_*.onnx"), default=None)
        if model is None:
            raise ServiceError("identification_error", advice="rapidocr has lost its models. Install it again.")
        settings[f"{step}.model_path"] = str(model)
    return rapidocr.RapidOCR(params=settings)
