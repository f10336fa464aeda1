"""Whether words name a thing, whether that is a food, and whether two names are of one food."""

import re
from functools import lru_cache

from turnchart.engine.text import words
from turnchart.flows._kitchen.foods import KNOWN, stem, stems

_SMALL_WORDS = frozenset(words("the a an my our some any of for all one ones"))
# English has few of these and gains no more, so a phrase without them is a noun and its modifiers.
_FUNCTION_WORDS = frozenset(
    words("""i me my mine we us our you your he him his she her it its they them their this that these those who whom
    whose what whatever which when whenever where why how im ive id ill weve youre hes shes theyre thats theres there
    here the a an someone somebody something anyone anything everyone everything nobody nothing none no not never
    am is are was were be been being do does did dont doesnt didnt isnt arent wasnt cant wont has have had will would
    shall should could may might must about above across after against along around as at before behind below
    beside besides between by despite during except for from in inside instead into like near off on onto out over per
    since than through till to toward under unless until up upon via with within without but or nor if because so
    though although while whereas whether once then too very just only almost nearly maybe perhaps probably hardly
    also again already always ever often sometimes soon still yet later earlier ago today tomorrow tonight yesterday
    last next enough much many most less several such every each either neither away back anyway apparently""")
)
_NOT_FOR_SALE = frozenset(
    words("""recipe recipes idea ideas dish meal meals dinner lunch plan substitute substitution help advice price
    prices shares calories question questions rest others remainder same usual""")
)
# Names that hold a function word, or whose last word is not the food.
_SET_PHRASES = re.compile(
    r"\b(?:(?:7|seven) ?up|all[ -]purpose|no[ -]\w+(?= \w)|\w+-(?:in|on|up|to|a)(?:-\w+)?|on the (?:cob|vine|bone)"
    r"|washing up(?: liquid)?|(?:toilet|baking|kitchen|parchment) (?:paper|roll)|(?:bin|trash|tea) bag|bay lea)",
    re.I,
)
_DISHES = re.compile(
    r"\b(?:mac(?:aroni)? (?:and|&) cheese|half (?:and|&) half|fish (?:and|&) chips|salt (?:and|&) vinegar"
    r"|pork (?:and|&) beans"
    r"|sweet (?:and|&) sour|cookies (?:and|&) cream|cheese (?:and|&) onion|ben (?:and|&) jerry|m (?:and|&) m"
    r"|\w+ and a half"
    r"|head (?:and|&) shoulders|arm (?:and|&) hammer)|\"[^\"]*\"|\([^()]*\)",
    re.I,
)
_SEPARATOR = re.compile(r",? (?:and also|and|&|plus|as well as|along with) |, |(?<!\d),|,(?!\d)", re.I)
_LONGEST = 6
# "Large eggs" are eggs.
_QUALITIES = frozenset(
    stems("""large small medium big fresh ripe whole plain organic chopped sliced diced minced grated melted softened
    cold warm boneless skinless unsalted salted extra virgin finely roughly free range to taste crushed beaten
    peeled""")
)
_SORTS = frozenset(
    stems("""red green yellow white brown black dark light wild dried frozen canned tinned smoked ground raw cooked
    roasted pickled skimmed skim semi low fat full reduced double single heavy whipping mature mild strong hot sparkling
    instant greek italian french thai basmati jasmine arborio balsamic sunflower rapeseed canola maple dijon caster
    granulated self raising rising purpose wholemeal wholegrain sourdough kidney iceberg romaine cottage goat sea rolled
    shredded""")
)
_CUTS = frozenset(stems("breast thigh wing leg drumstick fillet chop loin clove leaf leaves slice cube floret stalk"))
# With one of these before it, a food is another food.
_ANOTHER = frozenset(stems("ice sour sweet spring condensed evaporated baking icing bell powdered root cat dog baby"))
# Cheddar cheese is cheese, and olive oil is oil, though coconut milk is no milk.
_KINDS = frozenset(stems("cheese oil vinegar pasta mushroom bean lettuce tomato stock broth"))
_UNSAID = frozenset(stems("cheese pasta"))


@lru_cache(maxsize=50_000)
def key_of(name: str) -> frozenset[str]:
    """Equal for "the Eggs" and "egg"."""
    return frozenset(stem(word) for word in words(name) if word not in _SMALL_WORDS)


def items(text: str) -> list[str]:
    """ "Eggs, milk and mac and cheese" is three."""
    whole = [range(*dish.span()) for dish in _DISHES.finditer(text)]
    cuts = [cut.span() for cut in _SEPARATOR.finditer(text) if not any(cut.start() in span for span in whole)]
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    pieces = (text[start:end].strip(' ,"') for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [piece for piece in pieces if words(piece)]


def is_a_name(text: str) -> bool:
    """True of "smoked paprika" and "Marmite", and false of "sugar in my coffee" and "sick from the eggs"."""
    said = words(_SET_PHRASES.sub("x", text))
    return 0 < len(said) <= _LONGEST and _FUNCTION_WORDS.isdisjoint(said)


def may_be_bought(name: str) -> bool:
    """False of "a chicken recipe" and "something with cod"."""
    return is_a_name(name) and _NOT_FOR_SALE.isdisjoint(words(name))


def is_grocery(name: str) -> bool:
    """Whether it is a name that ends in something that a kitchen buys: "green apples", and not "apple watch"."""
    name = re.sub(r"(?i)^(?:(?:the|an?|my|our|some|any) )+", "", name)
    core = _core(name)
    return may_be_bought(name) and bool(core) and (core[-1] in KNOWN or _ends_in_a_set_phrase(name))


def is_wholly_known(name: str) -> bool:
    """Whether each word is a food or says what sort: "smoked paprika" and "Lurpak butter", but not "wrong milk"."""
    plain = " ".join(word for word in _SET_PHRASES.sub("", name).split() if word[0].islower())
    said = key_of(plain) - _QUALITIES - _CUTS - _SORTS - _ANOTHER
    return is_grocery(name) and all(word in KNOWN or len(word) <= len("and") for word in said)


def is_a(specific: str, general: str) -> bool:
    """Whether the first food will do for the second. Basmati rice is rice. Rice vinegar and peanut butter are neither
    rice nor butter."""
    one, other = _core(specific), _core(general)
    if not one or not other:
        return False
    cuts = key_of(specific) & _CUTS, key_of(general) & _CUTS
    if all(cuts) and cuts[0] != cuts[1]:
        return False
    if _without_kind(one) == _without_kind(other):
        return True
    if one[-1] != other[-1]:
        one, other = _without_kind(one), _without_kind(other)
    extra = set(one) - set(other)
    if one[-1] != other[-1] or not set(other) <= set(one):
        return False
    return one[-1] in _KINDS or (extra.isdisjoint(KNOWN) and extra.isdisjoint(_ANOTHER))


def essence(name: str) -> tuple[str, ...]:
    """The stems that are in the name of any food that `is_a` this one."""
    return _without_kind(_core(name))


@lru_cache(maxsize=50_000)
def _core(name: str) -> tuple[str, ...]:
    said = [stem(word) for word in words(name) if word not in _SMALL_WORDS]
    return tuple(word for word in said if word not in _QUALITIES and word not in _CUTS) or tuple(said)


def _without_kind(core: tuple[str, ...]) -> tuple[str, ...]:
    """ "Cheddar cheese" is cheddar, but "cream cheese" is not cream."""
    is_implied = len(core) > 1 and core[-1] in _UNSAID and core[-2] in KNOWN and core[-2] not in stems("cream egg rice")
    return core[:-1] if is_implied else core


def _ends_in_a_set_phrase(name: str) -> bool:
    return any(len(name) - found.end() <= len("ves") for found in _SET_PHRASES.finditer(name))
