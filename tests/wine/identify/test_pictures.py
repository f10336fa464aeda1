import io
import sys

import pytest

from support.labels import ocr_reads
from support.outside import shared
from turnchart.engine import ServiceError

for module in ("PIL", "pillow_heif", "rapidocr"):
    pytest.importorskip(module, reason="needs the ocr extra")

from PIL import Image, ImageDraw, ImageFilter  # noqa: E402
from pillow_heif import register_heif_opener  # noqa: E402


def label(size=(400, 300), mode="RGB", background="ivory"):
    image = Image.new(mode, size, background)
    ImageDraw.Draw(image).multiline_text((30, 30), "PENFOLDS\nGrange\n2016", fill="black", font_size=size[0] // 7)
    return image


def saved(image, format="JPEG", **options):
    register_heif_opener()
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


class Looking:
    """A gateway that keeps the picture that it is shown."""

    def ask(self, prompt, shape, call, on_field):
        [self.picture] = prompt.pictures
        raise ServiceError("overloaded")


@pytest.fixture
def shown(store, monkeypatch):
    """Gives a picture as a model gets it."""

    def shown(data):
        with pytest.raises(ServiceError, match="overloaded"):
            store.identify("", picture=data, gateway=(model := Looking()))
        return model.picture.data

    ocr_reads(monkeypatch, "")
    return shown


def opened(data):
    return Image.open(io.BytesIO(data))


@pytest.fixture
def failure(store):
    """With a model, so that a picture which OCR cannot read is no failure."""

    def failure(data):
        with pytest.raises(ServiceError) as caught:
            store.identify("", picture=data, gateway=Looking())
        return caught.value

    return failure


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_each_format_is_read_and_turned_upright(shown, format):
    exif = Image.Exif()
    exif[0x0112] = 6
    image = opened(shown(saved(label(), format, exif=exif.tobytes())))
    assert (image.mode, image.size) == ("RGB", (300, 400))


def test_transparent_and_sixteen_bit_pictures_keep_their_text(shown):
    deep = label().convert("L").convert("I").point(lambda value: value * 200 + 5000).convert("I;16")
    for image in (label(mode="RGBA", background=(0, 0, 0, 0)), deep):
        darkest, lightest = opened(shown(saved(image, "PNG"))).convert("L").getextrema()
        assert darkest < 50 < 200 < lightest


def test_a_fifty_megapixel_photo_is_scaled_down(shown):
    assert opened(shown(saved(label((8160, 6120), "L", "white")))).size == (1600, 1200)


def test_a_jpeg_for_a_model_carries_no_metadata(shown):
    exif = Image.Exif()
    exif[0x010F] = "SecretPhone"
    data = shown(saved(label(), exif=exif, comment="SecretPlace"))
    assert (opened(data).format, b"Secret" in data) == ("JPEG", False)


def test_a_tiny_blank_or_blurred_picture_is_unclear(failure):
    for image in (label((300, 99)), Image.new("RGB", (400, 400), "grey"), label().filter(ImageFilter.GaussianBlur(10))):
        assert failure(saved(image)).type == "quality_check_failed"


def test_a_broken_or_oversized_picture_is_refused_with_its_cause(failure):
    assert "not a JPEG" in failure(b"").advice
    assert "not a JPEG" in failure(saved(label(), "GIF")).advice
    for format in ("JPEG", "PNG", "WEBP", "HEIF"):
        data = saved(label(), format)
        assert "broken" in failure(data[: len(data) // 2]).advice
    assert "64 megapixels" in failure(saved(Image.new("1", (9000, 9000)), "PNG")).advice


def test_a_missing_extra_is_named(failure, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    error = failure(b"")
    assert (error.type, ".[ocr]" in error.advice) == ("identification_error", True)


@pytest.mark.slow
def test_a_label_on_its_side_is_read_in_silence_and_typed_text_outranks_it(store, capfd):
    wine = store.identify("it's the 2015", picture=saved(label().rotate(90, expand=True)))
    assert (wine.title, capfd.readouterr()) == ("Penfolds Grange 2015", ("", ""))


def test_a_real_label_is_matched_against_the_catalogue(store):
    store.load(shared("data/wine/XWines_Slim_1K_wines.csv").read_bytes())
    wine = store.identify("", picture=shared("data/wine/labels/100062.jpeg").read_bytes())
    assert (wine.producer, wine.wine_name, wine.vintage) == ("Casa Valduga", "Origem Merlot", None)
