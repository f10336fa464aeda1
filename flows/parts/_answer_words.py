"""The vocabulary of answers: the part that each word or idiom plays. The lists are model-written."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import lru_cache

from turnchart.engine.text import words


class Role(Enum):
    YES = auto()  # says yes, whatever follows
    OKAY = auto()  # says yes, but also just opens a sentence
    NO = auto()
    GOOD = auto()  # yes, and no when negated
    BAD = auto()  # no, and yes when negated
    NOT = auto()
    WISH = auto()  # nothing alone, and no when negated
    KNOW = auto()  # nothing alone, and unsure when negated
    HEDGE = auto()
    UNSURE = auto()
    ENOUGH = auto()  # no, unless the message also says yes
    FILLER = auto()
    OTHER = auto()  # not part of an answer


def phrases(text: str) -> frozenset[str]:
    """The comma-separated phrases of `text`."""
    return frozenset(" ".join(phrase.split()) for phrase in text.split(","))


# Idioms are written with their contractions spelt out, as `spell_out` leaves them.
_WORDS = {
    Role.YES: """yes, y, yeah, yep, yup, yea, yeap, yah, ya, ye, yeh, yas, yessir, yessiree, yeppers, yuppers, aye, yse,
        yess, yeas, yees, yws, yrs, ues, yez, yaeh, yeha, yeag, ys, affirmative, uh huh, mhm, mm hmm, mmhmm, oui, si,
        ja, roger, 10 4, ten four, you bet, you betcha, by all means, why not, do not see why not, can not see why not,
        no doubt, without a doubt, without doubt, no question, no objection, no objections, no complaints,
        could not agree more, could not be better, can not wait, can not argue, do not mind if i do, thumbs up, lgtm,
        yessum, yis, yus, yuh, yesh, yip, amen, hear hear, no reason not to""",
    Role.OKAY: """ok, okay, k, kk, okey, oki, okie, okk, oky, okya, okie dokie, okey dokey, okeydokey, alright,
        alrighty, allright, all right, aight, sure, sure thing, of course, ofc, certainly, definitely, absolutely,
        indeed, totally, surely, naturally, obviously, undoubtedly, positively, gladly, righto, bingo, deal, 100,
        no problem, no prob, no probs, no worries, not a problem, no issues, no changes, no mistakes, no errors,
        nothing to change, no changes needed, no change needed, nothing to add, undeniably, unquestionably, indubitably,
        for sure, fo sho, why yes, may as well, might as well, please and thank you""",
    Role.NO: """no, n, nope, nah, nay, naw, nop, noo, nno, npo, npoe, noep, nada, nein, nyet, negative, negatory,
        nuh uh, uh uh, no way, no sir, no chance, no dice, not a chance, by no means, hardly, thumbs down, i pass,
        i will pass, hard pass, no good, maybe later, may be later, perhaps later, maybe another time,
        perhaps another time, another time, some other time, maybe some other time, maybe next time, maybe in a bit,
        at a later, perhaps at a later, maybe at a later, maybe not now, maybe not right now, maybe not today, hold off,
        hold on for now, nice try, probably not, rather not, doubt it, doubt that, doubt so, on the contrary,
        changed my mind, decline, declined, refuse, reject, rejected, deny, denied, skip it, skip that, leave it,
        do not bother, you wish, think again, guess again, beg to differ, pass on that, almost, nearly, nix, no siree,
        no can do, unlikely, doubtful, out of the question, forget about it, not on your life""",
    Role.GOOD: """correct, correctly, right, good, great, perfect, perfectly, fine, true, truth, exact, exactly,
        precise, precisely, accurate, valid, fact, factual, positive, excellent, wonderful, fantastic, amazing, awesome,
        brilliant, lovely, splendid, superb, super, terrific, fabulous, marvellous, marvelous, outstanding, nice, cool,
        neat, ideal, flawless, spotless, acceptable, suitable, satisfactory, agreeable, reasonable, smart, agree,
        agreed, concur, accept, accepted, approve, approved, confirm, confirmed, confirming, verified, proceed,
        continue, go ahead, go on, go for it, carry on, work, works, worked, suits, suit, fits, matches, match,
        satisfied, interested, happy with, spot on, dead on, bang on, on point, on the money, nailed it, makes sense,
        make sense, a plan, the ticket, the case, is the one, like the one, that one, this one, that is it, this is it,
        that was it, that is so, it is so, got it, got that, gotten it, understood, do it, do so, do that, please do,
        make it so, will do, would do, should do, think so, believe so, guess so, suppose so, say so, seems so, like it,
        like that, love it, love that, want it, want that, want this, take it, what i want, what i wanted, what i need,
        what i meant, what i said, what i asked, i am in, i am down, count me in, well done, checks out, adds up,
        work out, works out, working, legit, facts, on target, sensible, i am good with, i am fine with, i am ok with,
        i am okay with, we are good with, good to go, i am good to go, we are good to go, up for it, up for that,
        delighted, pleased, grand idea, go with that, go with it, does the trick, do the trick,
        hit the nail on the head, read my mind, helpful, useful, in order, close enough, what i am looking for,
        what i was looking for, corect, corectt, corrct, corrrect, crrect, rigth, rihgt, riht, rite, ture, gud,
        perfct, fab, sweet, a winner, sounds about right, sure does, sure is, sure do""",
    Role.BAD: """wrong, wrongly, incorrect, incorrectly, false, untrue, inaccurate, invalid, erroneous, mistaken,
        mistake, mistakes, error, bad, badly, terrible, awful, horrible, fake, a lie, nonsense, rubbish, unacceptable,
        unnecessary, disagree, misunderstood, misheard, misread, messed up, screwed up, way off, is off, mixed up,
        something else, other one, another one, different, later, opposite, a fail, failed, faulty, flawed, bogus,
        baloney, lying, dislike, hate it, hate that, misinterpreted, missed the mark, off the mark, off base,
        screwed it up, messed it up, you do not understand, you did not understand, you did not get, you do not get,
        worng, wrongg, wrnog, wrog, wron, rong, incorect, flase""",
    Role.NOT: "not, never, nt, no longer, far from, less than, nowhere near, none of, neither of, anything but",
    Role.WISH: """want, wanted, wanna, wish, need, needed, like, think, believe, mean, meant, say, said, ask, asked,
        necessary, required, get, ready, looking for, expected, intended, ordered, request, requested, require, plan,
        planning, intend, feel like, interest""",
    Role.KNOW: """know, certain, confident, convinced, decide, decided, remember, recall, care, mind, matter, matters,
        idea, clue, knowledge, foggiest, faintest, aware, clear, preference, opinion, important, importance, understand,
        bothered, fussed""",
    Role.HEDGE: """maybe, mabye, mayb, may be, perhaps, possibly, probably, potentially, might, likely, presumably,
        supposedly, apparently, could be, possible, possibility, kind of, kinda, sort of, sorta, partly, partially,
        almost certainly, almost sure, almost certain, be sure, more or less""",
    Role.UNSURE: """unsure, uncertain, undecided, unclear, unaware, unknown, dunno, idk, idc, who knows, god knows,
        beats me, search me, depends, hard to say, hard to tell, can not say, could not say, can not tell,
        could not tell, can not really say, can not really tell, not positive, on the fence, either, whatever,
        whichever, yes and no, yes or no, 50 50, fifty fifty, think about it, let me think, let me check, up to you,
        you decide, you choose, your guess, we will see, i am torn, i forget, i forgot, unimportant, shrug,
        do not get it, do not get this, do not get that, i did not get that, if i know, or both, either or,
        would not bother, anything is, anything will, anything would, anything works, any one, any of them, know later,
        no telling, toss up, not to say, confused, tough call, can not confirm, wish i knew,
        do not have that information, do not have the answer, do not have an answer""",
    Role.ENOUGH: """nothing, nothing else, nothing more, none, neither, that is all, that was all, that will be all,
        that would be all, that is everything, that is it for now, that is it for today, i am good, i am fine, i am ok,
        i am okay, i am set, i am all set, i am done, we are done, i am all good, i am alright, i am finished, all done,
        that is about it, that will be it, that would be it, that should be all, that covers it, that does it,
        we are good, never mind, nevermind, that is enough""",
    Role.FILLER: """i, me, my, we, us, you, your, it, that, this, these, those, they, them, there, the, a, an, one, all,
        everything, is, am, are, was, were, be, been, do, does, did, done, have, has, had, got, gotten, will, would,
        should, shall, can, could, must, to, of, for, from, with, at, on, in, as, about, by, and, or, so, then, now,
        right now, right away, yet, today, just, quite, very, really, pretty, most, much, too, also, still, even, ever,
        any, some, such, more, else, enough, completely, entirely, utterly, fully, strongly, truly, honestly, actually,
        clearly, simply, finally, definite, hard, big, percent, anyway, though, however, but, sounds, sound, looks,
        look, seems, seem, appears, feel, guess, suppose, reckon, afraid, saying, going, gotta, let, go, better, best,
        well, oh, ah, um, uh, er, erm, hm, hmm, wow, oops, whoops, ugh, hey, hell, heck, damn, dammit, shit, god, gosh,
        lol, haha, sir, madam, maam, mate, please, pls, plz, kindly, sorry, unfortunately, sadly, thanks, thank, thx,
        ty, ta, cheers, a lot, appreciate, appreciated, for your help, for the help, for helping, for asking,
        thanks again, what you, what i, how it is, answer, response, reply, statement, question, information, info,
        details, result, command, instructions, understanding, task, job, choice, option, thing, way, time, moment,
        second, minute, point, present, currently, date, here, answers, instruction, vote, pick, choose, going with,
        go with, only, plain, dead, way too, after all, stated, told, tell you, can not thank you enough, kind, dear me,
        thanks a ton, thanks a bunch, thanks a million, boss, pal,
        crap, darn, dang, jeez, geez, argh, yikes, uh oh, nuts, man, dude, buddy, help, assistance, good bye,
        have a good one, have a good day, have a nice day, have a great day, anything, anymore, further, at all, rather,
        instead, thought, given, gave, mine""",
}
ROLES = {phrase: role for role, text in _WORDS.items() for phrase in phrases(text)}
LONGEST_IDIOM = max(phrase.count(" ") for phrase in ROLES) + 1

SUBJECTS = phrases("i, we, you, it, that, this, they, there")
AUXILIARIES = phrases("is, are, am, was, were, do, does, did, have, has, can, could, will, would, should, shall")
QUESTION_WORDS = phrases("what, how, where, when, who, which, why")
VERBS = phrases("""make, change, add, remove, delete, book, buy, order, get, put, set, send, show, find, search, try,
    tell, give, use, keep, save, play, schedule, call, write, move, take, go, let, look, check, start, cancel, clear,
    wait""")
# What can open a new sentence, where the user left out the comma before it.
OPENERS = (
    SUBJECTS
    | AUXILIARIES
    | QUESTION_WORDS
    | VERBS
    | phrases("but, and, please, thanks, thank, actually, not, tomorrow")
)

_CONTRACTIONS = {
    **{f"{word}s": f"{word} is" for word in ("that", "it", "there", "what", "where", "how", "everything")},
    **{f"{word}nt": f"{word} not" for word in AUXILIARIES | {"had", "need", "must"}},
    **{f"{word}ll": f"{word} will" for word in ("i", "it", "that", "you")},
    **{f"{word}d": f"{word} would" for word in ("i", "it", "that")},
    **{f"{word}ve": f"{word} have" for word in ("i", "you", "we")},
    "im": "i am",
    "youre": "you are",
    "ur": "you are",
    "u": "you",
    "lets": "let us",
    "tis": "it is",
    "cant": "can not",
    "cannot": "can not",
    "wont": "will not",
    "aint": "is not",
    "thas": "that is",
    "shure": "sure",
    "suer": "sure",
    "sur": "sure",
}
# Long enough that one slip cannot make another word of them. Negatives come first, and so win a tie.
_OFTEN_MISTYPED = (
    *("incorrect", "incorrectly", "inaccurate", "negative", "correct", "correctly", "perfect", "perfectly"),
    *("exactly", "absolutely", "definitely", "certainly", "affirmative", "confirmed", "excellent", "awesome"),
)
_STRETCHES = ((r"(.)\1{2,}", r"\1\1"), (r"(.)\1{2,}", r"\1"), (r"(.)\1$", r"\1"))
_VERDICTS = {Role.YES, Role.OKAY, Role.NO, Role.GOOD, Role.BAD}
_ADVERB = re.compile(r"(?!un|in|im|dis)[a-z]{3,}(?:ingly|ally|ively|ously|ably|ibly|tly|edly|tely)")


@lru_cache(maxsize=4096)
def spell_out(word: str) -> tuple[str, ...]:
    """A folded word as the vocabulary spells it: "thats" gives that, is; "yesss" gives yes."""
    from rapidfuzz.distance import OSA

    if word in _CONTRACTIONS:
        return tuple(_CONTRACTIONS[word].split())
    if word in ROLES or not word.isalpha():
        return (word,)
    stretched = (re.sub(run, kept, word) for run, kept in _STRETCHES)
    mistyped = (meant for meant in _OFTEN_MISTYPED if OSA.distance(word, meant, score_cutoff=1) <= 1)
    return (next((known for known in (*stretched, *mistyped) if ROLES.get(known) in _VERDICTS), word),)


def roles_with(extra: Mapping[str, str]) -> dict[str, Role]:
    meanings = {"yes": Role.YES, "no": Role.NO, "unsure": Role.UNSURE, "filler": Role.FILLER}
    return ROLES | {
        " ".join(part for word in words(phrase) for part in spell_out(word)): meanings[meaning]
        for phrase, meaning in extra.items()
        if meaning in meanings
    }


def opens_sentence(text: str) -> bool:
    """Whether `text` starts as a sentence does, and not as a name: with a pronoun, a question word or a common verb."""
    said = words(text[:100])
    return bool(said) and spell_out(said[0])[0] in OPENERS


def role_of(phrase: str) -> Role:
    """The role of a word or an idiom. An adverb of degree, such as "overwhelmingly", is filler."""
    return ROLES.get(phrase, Role.FILLER if _ADVERB.fullmatch(phrase) else Role.OTHER)
