"""Reading the text in a picture, on this machine."""

import atexit
import threading
from functools import cache
from pathlib import Path
from typing import Any

from turnchart.engine import ServiceError
from turnchart.engine.text import words
from turnchart.flows._wine.pictures import missing_extra, prepare, unclear

_LEGIBLE = 0.7
_turn = threading.Lock()
# Python ends a cancelled request's thread wherever it stands, and inside onnxruntime that aborts the process.
atexit.register(_turn.acquire, timeout=30)


def label_text(data: bytes) -> str:
    """The lines of text in a picture, top to bottom, and then any that a second look reads differently.

    A picture with no legible line fails as `quality_check_failed`.
    """
    image = prepare(data)
    from PIL import ImageOps

    stark = ImageOps.autocontrast(image.convert("L"), cutoff=2).convert("RGB")
    # Turning lines the right way up saves a bottle that lies in a rack, but spoils some upright script: try both.
    lines = _read(image, turning=False) + _read(stark, turning=True)
    if not any(score >= _LEGIBLE and sum(map(str.isalpha, line)) > 2 for line, score in lines):
        raise unclear("no text could be read")
    distinct: dict[str, str] = {}
    for line, _ in lines:
        distinct.setdefault("".join(words(line)), line)
    return "\n".join(distinct.values())


def _read(image: Any, *, turning: bool) -> list[tuple[str, float]]:
    with _turn:
        result = _reader()(image, use_cls=turning, text_score=0.4, box_thresh=0.3)
    return list(zip(result.txts, result.scores, strict=True)) if getattr(result, "txts", None) else []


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
