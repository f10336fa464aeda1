"""The verbs and cues of each request, as patterns. They are model-written."""

from turnchart.engine.text import POLITE_CLOSINGS, POLITE_OPENINGS
from turnchart.flows._story.formats import CLOSINGS, KINDS, OPENINGS

ASKS_POLITELY = (
    r"(?:can|could|would|will) you(?: mind)?|(?:can|could|shall) we|why don'?t (?:you|we)|let'?s|let us|let me"
)
ASKS_LEAVE = r"(?:can|could|may) i"
FILLER = (
    rf"{'|'.join(POLITE_OPENINGS)}|next(?=,)|no(?=,)|yes|right(?=,)|alright|first(?=,)|finally|after that"
    r"|instead|never ?mind|wait|thanks|great|(?:it'?s )?time to|help me(?: to)?|try to"
    r"|i(?: really| just)? (?:want|need|wish)(?: you)? to|i(?:['’]?d| would) (?:like|love)(?: you)? to|i'?m ready to"
)
MUSING = (
    r"i(?:'?d| would) rather(?! not)|(?:i think )?(?:we|i|you) should(?! not)|i'?ll|we need to|i have to"
    r"|maybe|perhaps|i'?m going to"
)
"""Openings that may only be thinking aloud. What follows is read, and they stay unread."""
TRAILING = rf"{'|'.join(POLITE_CLOSINGS)}|instead|again|for good|permanently|forever"
NEGATION = (
    r"(?:(?:i|we|you) )?(?:don'?t|do not|never|not|no need|didn'?t|did not|won'?t|will not|shouldn'?t|should not"
    r"|mustn'?t|must not|can'?t|cannot|stop|avoid)|i(?:'?d| would) (?:rather|prefer) not|(?:i'?m|i am) not"
)
RETRACTION = (
    r"[,.;?!—–-] ?(?:(?:actually|no|wait|oh),? ){0,3}"
    r"(?:no|don'?t|do not|not|not yet|never ?mind|just kidding|scratch that)$"
)
QUESTION = (
    r"what(?:'?s)?|why|how(?:'?s)?|who(?:'?s)?|whom|whose|when|where(?:'?s)?|which|explain|describe|summari[sz]e"
    r"|tell me|(?:is|are|was|were|does|did|has|should|am) \w+"
    r"|(?:do|have|can|could|would|will|may) (?:i|we|you|it|the)|suggest"
)

DELETE = (
    r"delet(?:e|ing)|remov(?:e|ing)|get(?:ting)? rid of|trash|erase|discard|bin|scrap|drop|destroy|ditch"
    r"|throw (?:away|out)|cut(?: out)?|take out|lose(?= the | chapter | scene )"
)
OPEN = (
    r"(?:re-?)?open(?:ing)?(?: up)?|(?:(?:continue|keep|start|resume) )?work(?:ing)? (?:on|in|with)|craft (?:in|on)"
    r"|(?:go|jump|switch|get|move|skip|turn|return|navigate|flip|head|hop|scroll|page)(?: back| on| over)? to"
    r"|(?:back|on|over) to|(?:take|bring|send) me(?: back)? to|select|load"
    r"|(?:pull|bring) up|get (?:some )?content (?:to|in|into|for)|focus on|resume"
)
READ = (
    r"(?:re-?)?read(?: me| out| back| aloud| through){0,3}|readback|hear|listen to|recite|(?:play|say"
    r"|repeat)(?: back|(?= .+ back\b))"
    rf"|give me(?: a read.?back(?: of)?|(?= (?:the )?(?:\w+ )?(?:{KINDS}|{OPENINGS}|{CLOSINGS})\b(?: \w+)?$)(?! an? ))"
)
SHOW = rf"show(?: me)?|display|view|see|look at|print|{READ}"
WRITE = (
    r"(?:start|begin|keep|continue|carry on|resume) writing|write|writing|draft|compose|expand(?: on)?"
    r"|continue(?: with)?|add (?:some )?more|develop|extend|fill (?:in|out)|flesh (?:\w+ )?out|elaborate(?: on)?"
    r"|keep going|go on|carry on|finish|lengthen"
)
IMPROVE = (
    r"improve|refine|polish|edit|revise|enhance|re-?write|rework|rephrase|reword|tighten(?: up)?|shorten|trim|fix"
    r"|proofread|correct|simplify|condense|clean up|tidy(?: up)?|punch up|change|replace|update"
)
COHERENCE = (
    r"\b(?:keep|make|stay|remain|ensure|maintain)(?:s|ing)?\b.{0,60}\b(?:consistent|coherent|consistency|coherence)\b"
    r"|\b(?:continuity|inconsistenc(?:y|ies)|coherently|consistently|(?:with|for) (?:coherence|consistency))\b"
    rf"|\b(?:update|adjust|fix|rewrite|revise)\b.{{0,20}}\b(?:earlier|later|previous|other|related|following|all|every)"
    rf" (?:of )?(?:the )?(?:{KINDS})s?\b"
)
CREATE = (
    r"creat(?:e|ing)|make(?: me)?|start(?: writing| on)?|kick off|begin(?: writing)?|set up|generate|build|plan|outline"
)
RENAME = r"rename|retitle|re-?name|call|name|title"

SECTION = rf"(?:{KINDS}|{OPENINGS}|{CLOSINGS})"
TEXT = (
    r"(?:paragraph|sentence|line|word|phrase|passage|text|content|typo|comma|adverb|adjective|dialogue|description"
    r"|mention|reference|repetition|clich[eé]|quote|bit|character|detail|footnote|page|part (?:about|where))s?"
)
PRONOUN = r"(?:it|that|this|them|those|these|(?:the|that|this)(?: other| same)? (?:one|thing))"
