"""Whether a recipe keeps to the owner's preferences and the conversation's constraints."""

import re
from collections.abc import Iterator, Sequence

from turnchart.flows._kitchen.constraints import Constraint, values_of
from turnchart.flows._kitchen.data.rows import Row
from turnchart.flows._kitchen.foods import holds, is_protein, ruled_out


def objections(recipe: Row, preferences: Row, constraints: Sequence[Constraint]) -> Iterator[str]:
    """An allergy or a diet beats a constraint, and a constraint beats a dislike."""
    names = [one["name"] for one in recipe["ingredients"]]
    texts = [recipe["name"], *names, *(one["notes"] or "" for one in recipe["ingredients"]), *recipe["instructions"]]
    forbidden = ruled_out([*preferences["allergies"], *preferences["dietary_restrictions"]])
    wanted = [
        food
        for food in values_of(constraints, "protein", "ingredient")
        if not any(holds(food, one) for one in forbidden)
    ]
    disliked = [food for food in preferences["disliked_ingredients"] if not any(holds(one, food) for one in wanted)]
    for food in dict.fromkeys([*forbidden, *ruled_out(values_of(constraints, "avoid", "diet")), *disliked]):
        if any(holds(text, food) for text in texts):
            yield f"It has {food}, which is ruled out."
    for protein in set(wanted) & set(values_of(constraints, "protein")):
        if any(is_protein(name) and not holds(name, "egg") for name in names) and not any(
            holds(name, protein) for name in names
        ):
            yield f"Its protein should be {protein}."
    minutes = (recipe["prep_time_minutes"] or 0) + (recipe["cook_time_minutes"] or 0)
    for limit in values_of(constraints, "time"):
        if (found := re.search(r"(\d{1,4}) ?min", limit)) and minutes > int(found[1]):
            yield f"It takes longer than {limit}."
