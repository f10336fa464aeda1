"""The wine assistant in German, model-written. The engine and the shared parts bring their own words."""

from turnchart.engine import Wording
from turnchart.flows._wine.german.labels import CAUSES, LABELS, SOURCES, WORDS
from turnchart.flows._wine.german.page import PAGE
from turnchart.flows._wine.german.sentences import SENTENCES

GERMAN: Wording = {**SENTENCES, **CAUSES, **SOURCES, **LABELS, **WORDS, **PAGE}
