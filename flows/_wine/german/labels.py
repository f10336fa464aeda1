"""Labels, the sentences that are their own keys, and the phrases that a user may type."""

from turnchart.engine import Wording

_CHIPS = """Add Another Bottle=Weitere Flasche; Add Details=Angaben ergänzen; Add New=Neu anlegen;
    Add to Cellar=In den Keller; All of Them=Alle; Continue As-Is=So übernehmen; Correct=Richtig;
    Create New Wine=Neuen Wein anlegen; I'll Add More=Ich ergänze etwas; Identify Another=Anderen Wein bestimmen;
    Keep Current=Dabei bleiben; Learn More=Mehr erfahren; New Search=Neue Suche; No, Add Quickly=Nein, gleich eintragen;
    No, search online=Nein, online suchen; Non-Vintage=Ohne Jahrgang; Not Correct=Nicht richtig;
    Re-identify=Neu bestimmen; Remember=Merken; Search Again=Erneut suchen; Search Anyway=Trotzdem suchen;
    Search New=Neu suchen; Show More=Mehr zeigen; Specify Producer=Erzeuger angeben; Specify Vintage=Jahrgang angeben;
    Start Over=Von vorn; Try Harder=Gründlicher suchen; Use Grape Name=Rebsorte als Name;
    Use Producer Name=Erzeuger als Name; Yes, Enrich Now=Ja, nachschlagen; Yes, use cached data=Ja, verwenden;
    Search My Cellar=Im Keller suchen; Mark as Drunk=Als getrunken eintragen;
    Mark as Given Away=Als verschenkt eintragen; Move Bottles=Flaschen umlagern; Remove Bottles=Flaschen entfernen;
    Identify a Wine=Einen Wein bestimmen"""
_FIELDS = """Producer=Erzeuger; Name=Name; Vintage=Jahrgang; Region=Region; Country=Land; Type=Art; Grapes=Rebsorten;
    Size=Größe; Location=Lagerort; Source=Bezugsquelle; Price=Preis; Currency=Währung; Purchase date=Kaufdatum;
    Notes=Notizen; Bottles=Flaschen"""
_TYPES = "Red=Rotwein; White=Weißwein; Sparkling=Schaumwein; Dessert=Süßwein; Fortified=Likörwein"
_VALUES = """Quarter=Viertel;
    Litre=Liter; Light=leicht; Medium=mittel; Full=voll; Low=niedrig; High=hoch; Dry=trocken; Off-Dry=halbtrocken;
    Medium-Light=eher leicht; Medium-Full=eher voll; Medium-Low=eher niedrig; Medium-High=eher hoch;
    Medium-Sweet=lieblich; Sweet=süß; young=jung; ready=trinkreif; peak=auf dem Höhepunkt; declining=lässt nach"""
_PLACES = """France=Frankreich; Corsica=Korsika; Savoie=Savoyen; Veneto=Venetien; Valais=Wallis;
    Vaud=Waadt; Marche=Marken; Lazio=Latium; Patagonia=Patagonien; Western Cape=Westkap; Galilee=Galiläa;
    Italy=Italien; Spain=Spanien; Germany=Deutschland; Austria=Österreich;
    Switzerland=Schweiz; Hungary=Ungarn; Greece=Griechenland; Georgia=Georgien; Lebanon=Libanon; United States=USA;
    Canada=Kanada; Mexico=Mexiko; Argentina=Argentinien; Brazil=Brasilien; Australia=Australien; New Zealand=Neuseeland;
    South Africa=Südafrika; Burgundy=Burgund; Alsace=Elsass; Piedmont=Piemont; Tuscany=Toskana; Sicily=Sizilien;
    Sardinia=Sardinien; Lombardy=Lombardei; Umbria=Umbrien; Campania=Kampanien; Puglia=Apulien; Catalonia=Katalonien;
    Andalusia=Andalusien; Galicia=Galicien; Styria=Steiermark; California=Kalifornien; Tasmania=Tasmanien;
    South Australia=Südaustralien; Western Australia=Westaustralien; South West France=Südwestfrankreich"""


def _table(*lists: str) -> dict[str, str]:
    return dict(" ".join(pair.split()).split("=") for pairs in lists for pair in pairs.split(";"))


CHIPS = _table(_CHIPS)
LABELS: Wording = _table(_CHIPS, _FIELDS, _TYPES, _VALUES, _PLACES)
SOUGHT = _table(_TYPES, _PLACES)
"""What a cellar can be searched for by its German name."""

CAUSES: Wording = {
    "There is nothing readable in that.": "Darin steht nichts Lesbares.",
    "Keep it to {limit} characters.": "Bitte höchstens {limit} Zeichen.",
    "{day} is in the future.": "Der {day:date} liegt in der Zukunft.",
    "The price is in {own}, but the currency is {other}.": "Der Preis ist in {own}, die Währung aber {other}.",
    "That is not a plausible vintage. Give one year, such as 2015, or NV.": (
        "Dieser Jahrgang kann nicht stimmen. Nenn ein Jahr, etwa 2015, oder NV."
    ),
    "{given} is not a plausible vintage. Give a year from {min} to {max}, or NV.": (
        "{given} kann als Jahrgang nicht stimmen. Nenn ein Jahr von {min} bis {max} oder NV."
    ),
    "That is not a type of wine I know. Choose from {options}.": (
        "Diese Weinart kenne ich nicht. Zur Auswahl stehen: {options:label}."
    ),
    "That is not a bottle size I know. Choose from {options}.": (
        "Diese Flaschengröße kenne ich nicht. Zur Auswahl stehen: {options}."
    ),
    "Say where the bottle will lie, such as Rack A or the garage.": "Sag, wo die Flasche liegt, etwa Regal A.",
    "Name the shop, or the person who gave it to you.": "Nenn das Geschäft oder die Person, von der du sie hast.",
    "Say how many, such as six bottles or a case.": "Sag, wie viele es sind, etwa sechs Flaschen.",
    "Give the price of one bottle, such as 12.50 or €12.50.": "Nenn den Preis einer Flasche, etwa 12,50 €.",
    "Name the estate or the brand that made it.": "Nenn das Weingut oder die Marke.",
    "Give the name on the label. If it has none, repeat the producer.": (
        "Nenn den Namen auf dem Etikett. Hat er keinen, wiederhole den Erzeuger."
    ),
    "Give the year, or NV if it has none.": "Nenn das Jahr, oder NV, wenn er keinen Jahrgang hat.",
    "Say where it was grown, such as Rioja.": "Sag, wo er gewachsen ist, etwa Rioja.",
    "Name its grapes, such as Syrah and Grenache.": "Nenn seine Rebsorten, etwa Syrah, Grenache.",
    "That picture is over {most} megapixels. Send a smaller one.": (
        "Das Bild hat über {most} Megapixel. Schick ein kleineres."
    ),
    "That file is broken, or is not a JPEG, PNG, WebP or HEIC picture.": (
        "Die Datei ist beschädigt oder kein JPEG, PNG, WebP oder HEIC."
    ),
    "That picture is broken or cut short. Send it again.": "Das Bild ist beschädigt. Schick es noch einmal.",
    "I need both its producer and its name.": "Dafür brauche ich den Erzeuger und den Namen.",
    "Neither the model nor your catalogue, the reference list or your cellar has anything on it.": (
        "Weder das Modell noch dein Katalog, die Referenzliste oder dein Keller wissen etwas darüber."
    ),
    "It is not in your catalogue, the reference list or your cellar. "
    "To have a model look it up, pass --model or set TURNCHART_MODEL.": (
        "Er steht weder in deinem Katalog noch in der Referenzliste oder deinem Keller. "
        "Mit --model schlägt ein Modell ihn nach."
    ),
}

_KINDS = {"": "Wein", "red ": "Rotwein", "white ": "Weißwein", "rosé ": "Rosé", "sparkling ": "Schaumwein"}
_KINDS |= {"dessert ": "Süßwein", "fortified ": "Likörwein"}
SOURCES: Wording = {
    **{f"A {kind}wine.": f"Ein {name}." for kind, name in _KINDS.items()},
    **{f"A {kind}wine from {{origin}}.": f"Ein {name} aus {{origin:label}}." for kind, name in _KINDS.items()},
    "the details shown when this wine was identified": "die Angaben aus der Bestimmung dieses Weins",
    "turnchart's model-written reference list": "die von einem Modell geschriebene Referenzliste",
    "your cellar": "dein Keller",
    "details saved for {title}": "gespeicherte Angaben zu {title}",
    "a model's web search": "die Websuche eines Modells",
    "inference by the model {model}, not checked against any source": "Vermutung des Modells {model}, ungeprüft",
}


def _with_articles(*phrases: str) -> str:
    articles = ("", "der ", "den ", "die ", "das ", "einen ", "mein ", "meinen ")
    return ", ".join(phrase.replace("{wine}", f"{article}{{wine}}") for phrase in phrases for article in articles)


WORDS: Wording = {
    "words.not": "fast, beinahe, früher",
    "words.add_it": "hinzufügen, eintragen, einlagern, ab in den keller, leg ihn in den keller, füg ihn hinzu,"
    " zum keller hinzufügen, in den keller legen, in meinen keller",
    "words.remember_it": "merk ihn dir, merk dir das, merk dir den, auf die merkliste",
    "words.tell_me_more": "erzähl mir mehr, mehr dazu, mehr infos, einzelheiten",
    "words.enter_it_by_hand": "von hand eingeben, von hand, manuell eingeben, selbst eingeben",
    "words.half_bottle": "halbe flasche, eine halbe flasche, halbe",
    "words.standard_bottle": "normale flasche, eine normale flasche, normale größe",
    "words.non_vintage": "ohne jahrgang, kein jahrgang, jahrgangslos",
    "words.show_my_cellar": "zeig meinen keller, zeige meinen keller, zeig mir meinen keller, mein keller,"
    " was habe ich im keller, was ist in meinem keller, wie viele flaschen habe ich",
    "words.show_my_remembered_wines": "merkliste, meine merkliste, zeig meine merkliste, zeige meine merkliste",
    "words.vintage is {year}": "jahrgang {year}, jahrgang ist {year}, der jahrgang ist {year}, es ist der {year}er",
    "words.producer is {name}": "erzeuger ist {name}, der erzeuger ist {name}, das weingut ist {name}",
    "words.name is {name}": "der name ist {name}, er heißt {name}",
    "words.region is {name}": "region ist {name}, die region ist {name}",
    "words.the price was {price}": "der preis war {price}",
    "words.what have I spent": "was habe ich bezahlt, was habe ich ausgegeben, wie viel habe ich ausgegeben",
    "words.what have I drunk": "was habe ich getrunken, was haben wir getrunken",
    "words.another bottle of that": "noch eine flasche, noch eine flasche davon, noch eine davon",
    "words.do I have any {wine}": "habe ich noch {wine}, habe ich {wine} im keller, habe ich noch {wine} im keller,"
    " wie viele {wine} habe ich, wie viele {wine} habe ich noch, wie viele flaschen {wine} habe ich,"
    " welche {wine} habe ich, zeig meine {wine}, habe ich weine aus {wine}, was habe ich aus {wine}",
    "words.what did I pay for the {wine}": _with_articles("was habe ich für {wine} bezahlt", "was hat {wine} gekostet"),
    "words.where is the {wine}": _with_articles("wo liegt {wine}", "wo ist {wine}"),
    "words.I drank the {wine}": _with_articles("ich habe {wine} getrunken", "wir haben {wine} getrunken"),
    "words.yesterday I drank the {wine}": _with_articles(
        "ich habe gestern {wine} getrunken", "wir haben gestern {wine} getrunken"
    ),
    "words.I gave away the {wine}": _with_articles("ich habe {wine} verschenkt"),
    "words.move the {wine}": _with_articles("verlege {wine}", "{wine} umlagern", "stell {wine}", "stelle {wine}"),
    "words.remove the {wine}": _with_articles("entferne {wine}", "lösche {wine}"),
    "words.forget the {wine}": _with_articles("vergiss {wine}"),
}
