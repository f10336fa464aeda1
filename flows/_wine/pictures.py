"""Turning a photo, as a phone saves it, into a picture that a reader or a model can use."""

import io
from typing import TYPE_CHECKING

from turnchart.engine import ServiceError

if TYPE_CHECKING:
    from PIL.Image import Image

SHORTEST_SIDE = 100
LONGEST_SIDE = 1600
MOST_PIXELS = 64_000_000

_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
_FAINTEST_EDGE = 9


def prepare(data: bytes) -> "Image":
    """The picture upright, in RGB, and at most 1,600 pixels a side. An unusable one raises `ServiceError`."""
    try:
        from PIL import Image, ImageOps, UnidentifiedImageError
        from pillow_heif import register_heif_opener
    except ImportError as error:
        raise missing_extra(error) from error
    register_heif_opener()
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError(f"{image.width} by {image.height} pixels")
        if min(image.size) < SHORTEST_SIDE:
            raise unclear(f"it is under {SHORTEST_SIDE} pixels a side")
        image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
        image = _as_rgb(image)
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        image = ImageOps.exif_transpose(image)
    except Image.DecompressionBombError as error:
        raise _refused(f"That picture is over {MOST_PIXELS // 10**6} megapixels. Send a smaller one.", error) from error
    except UnidentifiedImageError as error:
        raise _refused("That file is broken, or is not a JPEG, PNG, WebP or HEIC picture.", error) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise _refused("That picture is broken or cut short. Send it again.", error) from error
    if _sharpest_edges(image) < _FAINTEST_EDGE:
        raise unclear("it is blank or badly blurred")
    return image


def as_jpeg(image: "Image") -> bytes:
    """The picture as a JPEG with no metadata, so that where it was taken is not passed on."""
    bare = image.convert("RGB")
    bare.info = {}
    buffer = io.BytesIO()
    bare.save(buffer, "JPEG", quality=88)
    return buffer.getvalue()


def unclear(cause: str) -> ServiceError:
    return ServiceError("quality_check_failed", f"The picture is unclear: {cause}.")


def missing_extra(error: ImportError) -> ServiceError:
    advice = "Reading pictures needs the ocr extra: pip install '.[ocr]' in turnchart's checkout"
    return ServiceError("identification_error", str(error), advice=advice)


def _refused(advice: str, error: Exception) -> ServiceError:
    return ServiceError("identification_error", str(error), advice=advice)


def _as_rgb(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith("I"):
        # Sixteen-bit grey, which a plain conversion clips to white.
        image = image.point(lambda value: value / 256)
    if not image.has_transparency_data:
        return image.convert("RGB")
    clear = image.convert("RGBA")
    backed = Image.new("RGB", image.size, "white")
    backed.paste(clear, mask=clear)
    backed.info = {name: value for name, value in image.info.items() if name != "transparency"}
    return backed


def _sharpest_edges(image: "Image") -> int:
    """How far the sharpest thousandth of the pixels stand out from their neighbours, from 0 to 255.

    A plain label with one crisp line of text passes, as it would not by the average.
    """
    from PIL import ImageChops, ImageFilter

    grey = image.convert("L")
    grey.thumbnail((640, 640))
    counts = ImageChops.difference(grey, grey.filter(ImageFilter.GaussianBlur(2))).histogram()
    spare = grey.width * grey.height // 1000
    return next(level for level in range(255, -1, -1) if sum(counts[level:]) > spare)
