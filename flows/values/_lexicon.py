"""Ordinary English words. What is in none of these lists may be a name."""

from functools import lru_cache


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


STOPS = listed(". ! ? ;")
BREAKS = STOPS | listed(", : ( ) — –")
ARTICLES = listed("a an the")
POSSESSIVES = listed("my our your his her their")
DETERMINERS = ARTICLES | POSSESSIVES | listed("this that these those some any another each every which")
SUBJECTS = listed("i im ill id ive we were weve wed you youre u it its itll thats there theres they he she lets")
PREPOSITIONS = listed("""to from in at on for by with of into onto near around about towards toward until till til
    through thru via inside within under over behind beside off out up down as between after before during""")
AUXILIARIES = listed("am is are was were be been being do does did have has had will would can could should shall may")
NEGATIONS = listed("""not dont doesnt didnt cant cannot wont wouldnt couldnt shouldnt isnt arent wasnt havent never
    except excluding without neither nor avoid""")
QUESTION_WORDS = listed("what whats where wheres when whens who whos whom whose why how hows which whether")
POLITE = listed("""please pls plz kindly thanks thank thx cheers sorry apologies oops hi hello hey ok okay alright
    yes yeah yep yup ya sure no nope nah oh ah um uh umm hmm well actually instead just then now also too so really
    maybe perhaps probably likely possibly preferably ideally definitely absolutely certainly rather only again
    anyway wait""")
FUNCTION = (
    DETERMINERS
    | SUBJECTS
    | PREPOSITIONS
    | AUXILIARIES
    | NEGATIONS
    | QUESTION_WORDS
    | POLITE
    | listed("""and or but because since if while though although than plus me us him them myself itself ourselves
    mine yours here something anything everything nothing someone somebody anyone anybody everyone somewhere
    anywhere all both none other others else such very quite much many more most less few several lot lots ones must
    might s gonna wanna gotta youll youd theyre hes shes thatll thatd still already yet even ever soon later earlier
    currently today tomorrow tonight yesterday pm oclock asap however either once away along together ahead""")
)
VERBS = listed("""want need like love wish prefer hope plan intend decide think thought guess believe suppose mean
    meant know knew say said tell told ask see saw seen look search find found get got give gave make made take took
    put let use try go going goes went gone come came leave left arrive depart return head travel fly drive ride
    visit stay eat dine drink meet book reserve buy bought purchase order rent hire schedule arrange set add create
    change switch move update modify correct cancel send sent transfer pay paid request receive play watch listen
    hear stream cast start begin end finish stop help assist check confirm call name title keep kept store choose
    pick drop select show work sound seem suit feel enjoy attend catch reach locate live bring join share forget
    forgot remember appreciate apologize apologise mind care proceed continue hold held require include consider
    realize realise happen spend open close speak talk contact remind wake save deposit withdraw charge owe lend
    borrow become perform sing sung direct write written label done doing having expect hang relax celebrate treat
    provide fix block delete remove rename replace enter fill sit seat explore tour grab obtain secure complete
    initiate""")
QUALITIES = listed("""good great fine nice perfect excellent wonderful awesome cool best better ideal right wrong
    bad new old same different next last previous early late little small big large long short quick cheap free full
    whole favorite favourite particular specific certain possible available able ready interested happy glad hungry
    bored busy sick tired fun upcoming current local nearby near close total exact exactly approximately sharp
    actual own incorrect mistaken unknown""")
_THINGS = listed("""time day date week weekend month year hour minute moment morning afternoon evening night noon
    midnight future person people friend family wife husband partner kid child children guest adult group party
    colleague mother father mom mum dad brother sister son daughter parent place location address area city town
    home house apartment room office school work business hotel restaurant airport station store shop bank account
    money cash fund dollar buck amount price cost card balance payment ticket seat table trip journey flight bus
    train car cab taxi vacation holiday reservation booking appointment event game match concert movie film song
    music track album dinner lunch breakfast meal food doctor dentist number phone detail information info question
    answer thing stuff way kind sort type option choice idea mistake problem reason case fact mood advance order
    point part bit couple rest side front back online outside service device speaker calendar alarm list bye goodbye
    thought assistance course second first direction destination""")


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Enough to make one word of share, shares, shared and sharing."""
    for ending in ("ing", "able", "ies", "ied", "ed", "es", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending) + "y" * (ending in ("ies", "ied"))
            break
    word = word.removesuffix("e") if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


RELATIVES = stems("""wife husband partner son daughter kid child brother sister mother father mum mom dad parent friend
    boss colleague neighbour neighbor girlfriend boyfriend uncle aunt cousin grandma grandad flatmate roommate""")
_VERBS = frozenset(map(stem, VERBS)) | {"using", "used"}
_EVERYDAY = frozenset(map(stem, QUALITIES | _THINGS))


def is_verb(word: str) -> bool:
    return stem(word) in _VERBS


def is_noun(word: str) -> bool:
    """Whether the word may be what a number before it counts."""
    return word[:1].isalpha() and not (word in FUNCTION or word in QUALITIES or is_verb(word))


def is_ordinary(word: str) -> bool:
    return word in FUNCTION or is_verb(word) or stem(word) in _EVERYDAY or not word[:1].isalnum()
