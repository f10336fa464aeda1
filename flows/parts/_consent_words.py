"""What may stand beside a yes, and what takes it back. The patterns are model-written, and match folded text."""

import re

from turnchart.engine.text import CARDINAL, ORDINAL, POLITE_OPENINGS, fold
from turnchart.flows.parts._answer_words import AUXILIARIES, VERBS, phrases

DESTROYING = phrases("delete, remove, erase, clear, drop, trash, discard, wipe, bin, rid, empty")
MAKING = phrases("""book, reserve, order, buy, purchase, send, pay, transfer, play, start, save, add, schedule, make,
    create, submit, place, set, put, run, rent, finalize, finalise, complete""")
REVERSING = phrases("cancel, stop, keep, leave, change, switch, move, reschedule, replace, swap, update, undo, skip")
"""Beside a yes, these take it back, unless they are what was asked."""
ACTING = DESTROYING | MAKING | REVERSING
NEUTRAL = phrases("""same, booking, reservation, appointment, request, transaction, procedure, process, plan, up, ahead,
    both, love, indeed, glad, happy, may, over, through""")

_ASKING = r"what|whats|which|where|wheres|when|who|whos|whose|how|hows|why"
_FACT = r"address|phone|telephone|contact|number|price|cost|details?|info|information|location|rating|name|receipt"
_NOT_OF_THIS = r"(?!(?:\w+ )?(?:it|that|this|them|those)\b)"

LEAD_IN = re.compile(
    rf"(?:(?:{'|'.join(dict.fromkeys(map(fold, POLITE_OPENINGS)))}|plus|by the way|btw|thanks|thank you"
    r"|if you (?:can|could)|one (?:more|other|last) (?:thing|question)"
    r"|(?:i have|ive|i ve) (?:got )?a question|quick question)(?: |$))*"
)
ADDS = re.compile(r"\b(?:and|also|then|plus|too|as well|afterwards?|after that)\b")
ORDER = re.compile(
    rf"(?:(?:i|we|id|can i|could i) (?:also |would )*(?:want|need|like)? ?(?:to )?)?{_NOT_OF_THIS}"
    rf"(?:(?:{'|'.join(sorted(VERBS | ACTING))})\b|(?!(?:for|to|in|at|on|with|from|because|since|as) )[a-z]+"
    r" (?:me|my|our|the|an?) )"
)
"""A request for something other than what was asked about."""
OPEN_QUESTION = re.compile(rf"(?:(?:at|from|in|to|on|for) )?(?:{_ASKING})\b")
CLOSED_QUESTION = re.compile(
    rf"(?!(?:can|could|may|shall|should|will|would) (?:you|i|we|it|that)\b"
    r"(?! (?:get an?|receive|need|have to|take|see)\b))"
    rf"(?!do (?:it|that|this|so|the|not)\b)(?:{'|'.join(sorted(AUXILIARIES))}) "
)
"""It asks for a fact, where "could you ..." and "can we ..." may ask for a change."""
ASKS_FOR_A_FACT = re.compile(
    rf"^their |^(?:the )?(?:{_FACT})(?: (?:of \w+|(?:{_FACT})))?$"
    r"|\b(?:know|tell (?:me|us)|find out|wondering|(?:check|confirm|see|ask|tell) (?:if|whether|what|how)"
    r"|(?:give|get|have|ive|send|provide|show|need|want|like|grab|share|find|check|confirm) (?:me |us )?(?:with )?"
    rf"(?:their|its|(?:(?:the|an?|his|her|your|some) )?(?:(?!it |them |my |to )\w+ ){{0,3}}(?:{_FACT})))\b"
)
VALUE = re.compile(
    rf"\d|\b(?:{CARDINAL}|{ORDINAL}|hundred|half|(?:mon|tues|wednes|thurs|fri|satur|sun|to)day|tomorrow|tonight|weekend"
    r"|morning|afternoon|evening|noon|next)\b"
)
LIMITS = re.compile(
    r"\b(?:but|however|although|except|only|unless|instead|rather|prefer|actually|without|minus|excluding|"
    r"apart from|as long as"
    r"|so long as|provided that|providing|assuming|on condition|wait|hold on|hang on|first|before|until|later|earlier"
    r"|different|another|others?|else|more(?! (?:thing|question|details|info))|fewer|less|extra|better|almost|mostly"
    r"|(?:what|how) about|make (?:it|that)(?! (?:so|happen|booking|reservation|appointment)\b)"
    r"|(?:a|one) (?:sec|second|moment|minute)|kidding|joking|(?:good|great|fair) (?:question|point)"
    r"|(?:what|which|who|when|how)(?: \w+){1,6} again|are you sure|you mean|that mean|what if"
    r"|why (?:would|should)|yeah right|(?:some|most|part) of|some$|most$|mine)\b"
)
"""A change, a condition, a delay or a second thought."""
IDIOMS = re.compile(
    r"\b(?:(?:be|agree) (?:better|more)|can(?:no)?t wait|or not|one (?:more|other|last) (?:thing|question)"
    r"|100(?: percent)?|(?:that|this|the|the right|an? [a-z]+ed) one|10 4|ten four|have a good one"
    r"|to a t(?:ee)?)\b"
)
"""These hold a word of `LIMITS` or `VALUE`, and are neither."""
SPEAKER = re.compile(
    r"(?<!what )(?<!all )(?<!as )(?<!how )(?<!everything )(?<!one )"
    r"\b(?:i|we|let me)\b(?: (?:do|really|just|also|sure|so|very much|quite|\w+ly)\b)*+"
)
ASSENTS = re.compile(
    r"(?: (?:would|will|can|am|are|have|did|should))?(?: (?:please|thanks|thank you))?$"
    r"|(?: (?:would|can|could|have))?(?: (?:really|very much|\w+ly))?"
    r" (?:not|agree|confirm|accept|approve|concur|appreciate|thank|think|believe|guess|suppose|reckon|say|love)d?\b"
    r"| (?:vote|know (?:that|it)|have to say)\b"
    r"| (?:would )?(?:really |very much |\w+ly )?(?:want|need|wish|like)\b(?! (?:an? |some |the |your )?"
    r"(?:time|help|assistance|question|answer|information|info|details)\b)"
    r"(?! to (?:think|ask|decide|know|look|say|be|feel|understand|remember|choose|pick)\b)(?!(?<=need) to confirm)"
    r"| (?:am|are)(?: \w+)? (?:sure|certain|positive|happy|glad|good|fine|ok|okay|in|down|up|ready|interested|satisfied"
    r"|delighted|pleased|confirming)\b"
    r"| (?:will|would|can|shall) (?:take|go (?:with|ahead|for)|have|proceed|continue|be)\b"
)
"""What the speaker may say of themselves beside a yes. "I need to think" and "I will do it" are not among it."""
REMARKS = re.compile(
    r"(?<!thanks )(?<!you )\ba lot\b|\btoo (?!$|please|thank)\w|\b(?:that|so) much\b(?<!you so much)(?<!thanks so much)"
    r"|\b(?:got to|gotta|have to|must) go$|\b(?:is|was|been) done$|\bsay (?:it|that)$|\byou (?:should|must) confirm"
    r"|\b(?:yikes|ugh|argh|uh oh|oops|whoops|afraid|unfortunately|sadly)\b"
    r"|\b(?:now|correct) (?:the|my) \w+$"
    r"|\b(?:would|could) have\b|\b(?:for nothing|you said|could work)\b|\band$"
    r"|^(?:(?:ok|okay|yes|yeah|sure|right) )?(?:(?:need|have|got) to|will(?! do| be| work))\b"
    rf"|(?:^|(?<!i )\bconfirm )(?:the|my) (?:{_FACT}|date|day|time|amount)$"
)
"""A clause of filler words that still says something: "that is a lot", "now the date", "correct the time"."""
CONDITION = re.compile(r"(?:if|when|once|after|provided|while) (?!(?:is|are|was|do|does|did|will|would|can|should)\b)")
NARROWS = re.compile(r"\b(?:if|when|for|on|at|in|with|from)\b(?! (?:me|us|my|our)\b)")
"""In praise, it says where the praise holds."""
CLOSES = re.compile(
    r"\b(?:(?:thats|that is|that was|thatll be|that (?:will|would|should) be) (?:all|everything|enough)"
    r"(?! (?:correct|right|good|fine|perfect|great|true|accurate))|for (?:now|today|the moment)|nothing (?:else|more)"
    r"|(?:im|i am|we are|were) (?:all )?(?:good|fine|ok|okay|set|done)(?! with| to go)"
    r"|(?:thanks|thank you|thx)(?: \w+){0,3} (?:though|tho|anyways?|all the same))\b"
)
"""Said to end the talk, whatever else is said."""
FAREWELL = re.compile(
    r"\b(?:(?:good ?)?bye|good ?night|see (?:you|ya)|take care|have a (?:good|nice|great) \w+|cya|good to know"
    r"|for (?:the|your|that) info(?:rmation)?)\b"
)
COURTESY = re.compile(
    r"(?:(?:please|pls|plz|kindly|thanks?|thx|ty|ta|cheers|you|very|so|much|many|a lot|again|sir|madam|maam|mate|man"
    r"|dude|buddy|boss|pal|a (?:ton|bunch|million)"
    r"|oh|ah|well|hm+|um|uh|wow|lol|haha|hey|then|now|right away|go|do|does|did|is|it|that|thats|can|lets"
    r"|thing|me|us|too|with|by|to|(?:for|appreciated?)\b(?: \w+){0,3}"
    r"|(?:i|we|id|im|ill|(?:thats|that is) what)\b.*)(?: |$))*+"
)
"""All that may follow a mere "ok" or "sure" without agreeing in its own right. `ASSENTS` judges what follows "I"."""
OPENING_OKAY = re.compile(r"(?:(?:oh|well|hm+|ok|okay|alright|all right|right|sure|fine|good|great)(?: |$))*")
TRAILS_OFF = re.compile(r"(?:ok|okay|alright|right|well) (?:so|and|well|um+|uh+|erm?|hm+)")
POLITE_NO = re.compile(
    r"\b(?:(?:thats|that is|its|it is) (?:quite |all )?(?:ok|okay|alright|all right)|(?:its|it is) (?:fine|all good)"
    r"|(?:(?:thats|that is) fine|(?:thats |that is )?all (?:good|fine|set))(?= thank| thx| cheers)"
    r"|(?:(?<=^thanks )|(?<=^thank you ))(?:(?:thats|that is) fine|(?:thats |that is )?all good)"
    r"|no worries|(?:thats|that is) (?:very )?(?:nice|sweet) of you"
    r"|helpful|useful|(?:great|good|wonderful) help|kind to do \w+)"
    r"\b(?! (?:with|by|for|to) )"
)
"""As often a way to decline as to agree."""
ACKNOWLEDGES = re.compile(r"(?:(?:oh|ah|well|hmm|um|so|ok|okay|k|alright|all right|right|got it|understood|i see) ?)+")
WANTS = re.compile(
    r"(?:i|we|id) (?:\w+ )?(?:want|need|like|meant|said|prefer|rather)\b|(?:its|it is|it should be) (?!too |so |wrong)"
)
