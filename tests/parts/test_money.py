import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from turnchart.engine import InputError
from turnchart.flows.parts import Price, read_currency, read_price


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("420.50", "420.50", None), ("£12.50", "12.50", "GBP"), ("12,50 €", "12.50", "EUR"), ("0", "0", None),
        ("1.234,56", "1234.56", None), ("1,234.56", "1234.56", None), ("1\u202f234,5", "1234.5", None),
        ("USD 30", "30", "USD"), ("30 euros", "30", "EUR"), ("CHF 1'250.-", "1250", "CHF"),
        ("$30 CAD", "30", "CAD"), ("AUD $45", "45", "AUD"), ("A$45", "45", "AUD"), ("£1,250", "1250", "GBP"),
        ("1.234.567", "1234567", None), ("₹1,23,456", "123456", "INR"), ("Rs.500", "500", "INR"),
        (".99", "0.99", None), ("0.125", "0.125", None), ("25.0000", "25.0000", None), ("007", "7", None),
        ("1.250 KWD", "1.250", "KWD"), ("¥1.250", "1250", "JPY"), ("about 20 quid a bottle", "20", "GBP"),
        ("１２.５", "12.5", None), ("999999999999.99", "999999999999.99", None),
    ],
)  # fmt: skip
def test_a_price_is_read_as_written(text, amount, currency):
    assert read_price(text) == Price(amount, currency)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "negative") for text in ("-5", "£-5", "-£5", "−5", "(5.00)", "5-")),
        *((text, "not a price") for text in ("", "NaN", "inf", "1e5", "10²", "10-20", "1.2.3", "12 50", "5k", "5%")),
        *((text, "not a price") for text in ("1,23,4", "1,234,56", "120 kr", "+5", "0x10", "1_000", "5 *")),
        ("1.250", "two ways"),
        ("£5 EUR", "two currencies"),
        ("9" * 13, "too many digits"),
        pytest.param("9" * 100_000, "too long", id="enormous"),
    ],
)
def test_a_bad_price_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_price(text)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.decimals(0, 10**9, places=2), st.sampled_from(["en_GB", "de_DE", "fr_FR", "de_CH", "en_IN", "pt_BR"]))
def test_a_price_formatted_for_any_locale_reads_back(amount, locale):
    assert read_price(format_currency(amount, "EUR", locale=locale)) == Price(str(amount), "EUR")


@pytest.mark.parametrize(
    ("text", "code"),
    [(" gbp ", "GBP"), ("€", "EUR"), ("$", "USD"), ("R$", "BRL"), ("R", "ZAR"), ("Swiss francs", "CHF"), ("zł", "PLN")],
)
def test_a_currency_is_read_from_its_code_symbol_or_name(text, code):
    assert read_currency(text) == code


@pytest.mark.parametrize("text", ["", "ABC", "XXX", "kr", "pesos", "?"])
def test_an_unknown_or_shared_currency_name_is_refused(text):
    with pytest.raises(InputError, match="three-letter code"):
        read_currency(text)
