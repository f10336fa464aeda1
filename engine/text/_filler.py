"""What people put around a request without changing it. Each list has its longest phrases first, to suit a pattern."""


def _phrases(text: str) -> tuple[str, ...]:
    listed = [" ".join(phrase.split()) for phrase in text.split(",")]
    spellings = dict.fromkeys([*listed, *(phrase.replace("'", "") for phrase in listed)])
    return tuple(sorted(spellings, key=len, reverse=True))


POLITE_OPENINGS = _phrases("""please, pls, plz, kindly, just, now, ok, okay, oh, um, uh, hmm, oops, hey, hi, hello, so,
    well, actually, also, then, and, sorry, let's, let us, go ahead and, can you, could you, would you, will you,
    can we, could we, shall we, you can, i want to, i need to, i wanna, i'd like to, i would like to, i want you to,
    i need you to, i'd like you to, i would like you to""")
POLITE_CLOSINGS = _phrases("please, pls, plz, thanks, thank you, for me, for us, now, right now, too, as well, then")
GREETINGS = _phrases("hi, hello, hey, good morning, good afternoon, good evening, thanks, thank you")
