"""What kind of thing a food is, and what a diet rules out. The lists are model-written, and are not complete."""

import re
from collections.abc import Iterable
from functools import lru_cache

from turnchart.engine.text import fold, words

_GROUPS = {
    "fish": """fish cod salmon tuna haddock trout mackerel sardine anchovy halibut tilapia hake pollock bass bream
        herring swordfish snapper sole plaice monkfish catfish kipper worcestershire dashi bonito""",
    "shellfish": """shellfish shrimp prawn crab lobster mussel clam oyster scallop squid calamari octopus crayfish
        langoustine scampi""",
    "pork": "pork bacon ham sausage chorizo salami pancetta prosciutto pepperoni lard guanciale gammon",
    "poultry": "poultry chicken turkey duck goose quail",
    "red meat": "beef steak veal lamb mutton venison brisket oxtail meatball burger hamburger meat gelatin gelatine",
    "dairy": """dairy milk butter cheese cream yogurt yoghurt ghee buttermilk parmesan cheddar mozzarella feta ricotta
        mascarpone brie gruyere halloumi paneer pecorino whey custard kefir creme creamer gouda parmigiano pesto""",
    "egg": "egg yolk mayonnaise mayo meringue aioli omelette omelet",
    "peanut": "peanut groundnut satay",
    "tree nut": """nut almond walnut cashew pecan pistachio hazelnut macadamia chestnut marzipan praline pesto nutella
        frangipane""",
    "gluten": """gluten wheat flour bread pasta spaghetti noodle barley rye couscous breadcrumb panko semolina bulgur
        macaroni penne lasagne lasagna linguine tagliatelle fettuccine orzo tortilla pastry bagel cracker biscuit bun
        seitan spelt farro pita naan udon ramen beer toast crouton pizza baguette teriyaki""",
    "soy": "soy soya soybean tofu tempeh edamame miso tamari teriyaki",
    "sesame": "sesame tahini hummus halva",
    "alcohol": "alcohol wine beer rum brandy vodka whisky whiskey sherry sake mirin cider",
    "honey": "honey",
    "fruit": """fruit apple banana orange lemon lime grape pear peach plum cherry strawberry raspberry blueberry berry
        mango pineapple melon watermelon kiwi papaya avocado apricot fig raisin coconut grapefruit blackberry
        cranberry clementine tangerine satsuma mandarin nectarine pomegranate rhubarb sultana prune currant plantain
        cantaloupe""",
    "vegetable": """vegetable veggie veg potato tomato onion garlic carrot celery lettuce spinach kale cabbage broccoli
        cauliflower cucumber pepper mushroom courgette zucchini aubergine eggplant pea corn leek squash pumpkin
        asparagus beet beetroot radish ginger shallot scallion salad olive chilli chili bean lentil chickpea parsnip
        turnip swede fennel artichoke okra sprout chard rocket arugula watercress celeriac yam jalapeno
        sweetcorn choy""",
    "staple": """rice quinoa oat oatmeal cereal granola sugar salt oil vinegar sauce ketchup mustard jam jelly syrup
        yeast spice cinnamon cumin paprika basil parsley cilantro coriander chive thyme rosemary oregano mint herb
        vanilla cocoa chocolate coffee tea juice soda cola lemonade soup stock broth chip crisp fry cookie cake candy
        snack popcorn pickle salsa curry mince muffin water dill sage tarragon nutmeg turmeric cardamom saffron
        peppercorn cayenne caper gherkin passata paste puree powder seed dressing relish chutney marmalade margarine
        cornflour cornstarch polenta gnocchi muesli porridge croissant wrap pie pancake waffle gravy bouillon kimchi
        sauerkraut harissa sriracha seasoning extract tartar molasses tonic stew risotto sandwich taco""",
    "household": """soap shampoo toothpaste toothbrush detergent foil napkin tissue towel sponge bleach deodorant toilet
        clingfilm diaper nappy conditioner""",
}
_MEAT, _SEAFOOD, _NUTS = ("pork", "poultry", "red meat"), ("fish", "shellfish"), ("peanut", "tree nut")
_WIDER = {
    "meat": _MEAT,
    "seafood": _SEAFOOD,
    "nut": _NUTS,
    "lactose": ("dairy",),
    "milk": ("dairy",),
    "wheat": ("gluten",),
    "soya": ("soy",),
    "crustacean": ("shellfish",),
}
_DIETS = {
    "vegetarian": ("meat", "seafood"),
    "vegan": ("meat", "seafood", "dairy", "egg", "honey"),
    "pescatarian": ("meat",),
    "halal": ("pork", "alcohol"),
    "kosher": ("pork", "shellfish"),
    "coeliac": ("gluten",),
    "celiac": ("gluten",),
}
# Names that hold a food's word and none of the food. The first group is what the name really is.
_LOOKALIKES = re.compile(
    r"\b(coconut|almond|oat|soya?|rice|cashew|peanut|nut|cocoa|corn|chickpea) "
    r"(?:milk|butter|cream|flour|noodle|tortilla)\b"
    r"|\bbutter (bean|lettuce)\b|\bcream of (tartar)\b|\b(tuna|salmon|cauliflower|tofu) steak\b|\boyster (mushroom)\b"
)
_STATED = re.compile(r"^(?:no|avoid) | (?:free|allergy|intolerant|intolerance)$")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """One form for a word's singular, its plural and its -ing. It need not be a word."""
    word = re.sub(r"(?<=...)ing$", "", re.sub(r"(?<=\w[^s])s$", "", word))
    return re.sub(r"(?<=..)(?:ie|y)$", "i", word).removesuffix("e") or word


@lru_cache(maxsize=50_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))


_MEMBERS = {group: frozenset(stems(members)) for group, members in _GROUPS.items()}
KNOWN = frozenset().union(*_MEMBERS.values(), stems("seafood lactose"))
"""The stem of each word that names a food, or something else that a kitchen buys."""


@lru_cache(maxsize=20_000)
def traits(text: str) -> tuple[str, ...]:
    """The groups of the foods that `text` names, such as "fish" and "seafood" for salmon."""
    said = set(stems(_without_lookalikes(text)))
    groups = [group for group, members in _MEMBERS.items() if said & members]
    wider = [name for name in ("meat", "seafood", "nut") if set(_WIDER[name]) & set(groups)]
    return (*groups, *wider)


def is_protein(name: str) -> bool:
    return bool(
        {"meat", "seafood"} & set(traits(name)) or set(stems("tofu tempeh seitan egg paneer")) & set(stems(name))
    )


def ruled_out(restrictions: Iterable[str]) -> list[str]:
    """The foods that allergies and diets forbid: "vegan" gives meat, dairy and so on, and "nut-free" gives nut."""
    return [food for stated in map(fold, restrictions) for food in _DIETS.get(stated, [_STATED.sub("", stated)])]


def holds(text: str, food: str) -> bool:
    """Whether `text` names the food, or any of its kind: "parmesan" holds dairy, and "oat milk" does not."""
    wanted = stems(food)
    groups = [group for name, kinds in _WIDER.items() if stems(name) == wanted for group in kinds]
    groups += [group for group in _GROUPS if stems(group) == wanted]
    groups += ["shellfish"] * (wanted in map(stems, ("shrimp", "prawn", "crab", "lobster")))
    substitute = rf"\b{re.escape(fold(food))}s? free \w+"
    if {"dairy", "egg", *_MEAT} & set(groups):
        substitute += r"|\b(?:vegan|plant based) \w+"
    text = re.sub(substitute, "", fold(text))
    if "gluten" in groups and re.search(r"\bsoya? sauce\b", text):
        return True
    if groups:
        return not set(groups).isdisjoint(traits(text))
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(stems(text))} "


def _without_lookalikes(text: str) -> str:
    singular = re.sub(r"\b(noodle|tortilla|bean|steak|mushroom)s\b", r"\1", fold(text))
    return _LOOKALIKES.sub(lambda found: next(filter(None, found.groups())), singular)
