"""Pictures of labels, and an OCR that reads what a test tells it to."""

import io
from types import SimpleNamespace

import pytest


def picture(text=""):
    pytest.importorskip("pillow_heif", reason="needs the ocr extra")
    from PIL import Image, ImageDraw

    image, file = Image.new("RGB", (420, 200), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((20, 20), text, fill="black", font_size=40, spacing=16)
    image.save(file, "PNG")
    return file.getvalue()


def ocr_reads(monkeypatch, label):
    rapidocr, lines = pytest.importorskip("rapidocr", reason="needs the ocr extra"), label.splitlines()
    found = SimpleNamespace(txts=lines, scores=[1.0] * len(lines))
    monkeypatch.setattr(rapidocr.RapidOCR, "__call__", lambda reader, image, **options: found)
