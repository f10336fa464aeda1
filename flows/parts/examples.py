"""Which of several requests a sentence makes, judged by the words that it shares with examples of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from turnchart.engine.text import fold, words

__all__ = ["Examples"]

_LONGEST = 1000
_NUMBER = "#"


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The lists are model-written. Courtesy says nothing of the request, grammar a little, and a value only that it is one.
_COURTESY = _listed("""a an the please pls plz kindly thanks thank hi hello hey oh um uh ok okay well so just also too
    actually wait first quickly now really very right id ill im ive i me my mine we us our you your u can could would
    will may want wanna need like let lets help tell know possible able go ahead and or but then that this it its is are
    am be been do does did to of for some any sorry another again s
    ich mir mich mein meine meinen meinem meiner du bitte mal gern gerne mochte kann kannst konntest wurde muss ein eine
    einen einem einer der die das den dem ist und zu zum zur""")
_GRAMMAR = _listed("""what whats how hows when whens where wheres who whos why which was were have has had should must
    if in on at by with from about as into up out off over there theres here they them their he she him her his these
    those not no dont cant didnt isnt wont much many more get got make give show see find check look take put use
    one all than way thing something being going yet still currently current""")
_VALUES = _listed("""zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million""")
_TIMES = _listed("""today tomorrow tonight yesterday monday tuesday wednesday thursday friday saturday sunday january
    february march april june july august september october november december morning afternoon evening noon pm""")
_SYNONYMS = """what whats, how hows, when whens, where wheres, who whos, not dont cant didnt isnt wont doesnt,
    change update modify alter edit switch adjust amend, remove delete erase wipe clear, buy purchase bought,
    book reserve, start begin, lost lose missing misplaced, find locate search,
    suggest recommend suggestion recommendation, verify confirm, increase raise, decrease lower reduce,
    broken damaged, cost price, fix repair, send sent, pay paid payment, spend spent,
    dollars dollar bucks buck euros quid"""
_SAME = {word: group.split()[0] for group in _SYNONYMS.split(",") for word in group.split()}

# What a term counts for, where a word that one name alone uses counts 1. Tuned on CLINC150.
_SLIGHT, _UNKNOWN, _PAIR = 0.5, 0.5, 0.4
_FLOOR = 0.5


class Examples:
    """Sample sentences, by the name of what they ask for. Only the names that share a word with a text are scored."""

    def __init__(self, examples: Mapping[str, Iterable[str]]) -> None:
        self._exact: dict[str, dict[str, None]] = defaultdict(dict)
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        samples = [(name, it, _terms(it)) for name, each in examples.items() for it in dict.fromkeys(each)]
        for name, sentence, terms in samples:
            self._exact[fold(sentence)][name] = None
            for term in terms:
                self._uses[term][name] += 1
        self._spellings = sorted({word for _, sentence, _ in samples for word in words(sentence) if len(word) > 5})
        self._rarity = {term: len(names) ** -0.6 for term, names in self._uses.items()}
        self._shares: dict[str, list[tuple[tuple[str, str], float]]] = defaultdict(list)
        for name, sentence, terms in samples:
            size = sum(weight * self._rarity[term] for term, weight in terms.items())
            for term, weight in terms.items():
                self._shares[term].append(((name, sentence), weight * self._rarity[term] / size))

    def match(self, text: str, *, strict: int = 0) -> tuple[str, ...]:
        """One name if the text asks for that, up to four if it is a close call, the best first, and otherwise none.

        `strict` is 1 where there is another way to read the text, and 2 where the encoder will weigh what is left.
        Each wants more of the text accounted for, and a wider lead.
        """
        if len(text) > _LONGEST:
            return ()
        if exact := self._exact.get(fold(text)):
            return tuple(exact)[:4]
        terms = _terms(" ".join(map(self._respelt, words(text))))
        if any(term[:2] == "un" and term[2:] in self._uses and term not in self._uses for term in terms):
            return ()  # "Unlock" is the opposite of all that "lock" matches.
        coverage, lead = ((0.3, 1.4), (0.55, 1.8), (0.7, 2.5))[strict]
        ranked = sorted(self._scores(terms), key=lambda scored: -scored[1])[:4]
        if not ranked or ranked[0][1] < _FLOOR or ranked[0][2] < coverage:
            return ()
        return tuple(name for name, score, _ in ranked if score * lead > ranked[0][1])

    def _respelt(self, word: str) -> str:
        """A long word that is one slip from a word of the examples is taken for it."""
        if len(word) <= 5 or _stem(word) in self._uses or word in _SAME:
            return word
        near = process.extractOne(word, self._spellings, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near and near[0][0] == word[0] else word

    def _scores(self, terms: Mapping[str, float]) -> Iterator[tuple[str, float, float]]:
        """Each name with its score, and the share of the text that its examples account for."""
        size, named = 0.0, set[str]()
        evidence, covered, recall = (defaultdict[str, float](float) for _ in range(3))
        recalled = defaultdict[tuple[str, str], float](float)
        for term, weight in terms.items():
            counted = weight * self._rarity.get(term, _UNKNOWN)
            as_word = 0 if " " in term else counted
            size += as_word
            for name, uses in self._uses.get(term, {}).items():
                evidence[name] += counted * uses**0.4
                covered[name] += as_word
                if weight == 1:
                    named.add(name)
            for sample, share in self._shares.get(term, ()):
                recalled[sample] += share
        for (name, _), share in recalled.items():
            recall[name] = max(recall[name], share)
        for name, found in evidence.items():
            # Grammar alone is a match only if it is most of an example, as in "how much have I got".
            if name in named or recall[name] * covered[name] / size > 0.5:
                yield name, (found / size) ** 0.75 * recall[name] ** 0.25, covered[name] / size


def _terms(text: str) -> dict[str, float]:
    """The stems of a text, and each pair of neighbours, with how much they say."""
    kept: list[tuple[str, float]] = []
    for word in (_SAME.get(word, word) for word in words(text)):
        if word in _VALUES or word[0].isdigit():
            kept.append((_NUMBER, _SLIGHT))
        elif word in _GRAMMAR or word in _TIMES:
            kept.append((word, _SLIGHT))
        elif word not in _COURTESY:
            kept.append((_stem(word), 1))
    pairs = {f"{one} {other}": _PAIR * (first + second) / 2 for (one, first), (other, second) in pairwise(kept)}
    return dict(kept) | pairs


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    from snowballstemmer import stemmer

    return str(stemmer("english").stemWord(word))  # A stemmer has state, so threads cannot share one.
