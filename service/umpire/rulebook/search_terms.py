"""The terms that a text is searched by: its words, without accents, stop words or endings."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer  # type: ignore[import-not-found]

_WORD = re.compile(r"[^\W_]+")
_STOP_WORDS = """
    a about after again against all allowed am an and another any are as at be been before being both but by can cannot
    cant could did do does doesnt doing done dont each else explain for from get gets give gives got had happen happens
    has have he her him his how i if in into is it its just let many may me mean means much must my need needed needs no
    not of off on one or our please rule rules say shall she should so some still such tell than that the their them
    then there these they this those to too up us use used was we were what whats when where whether which while who
    whom whose why will with work works would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Forms of one word that a stemmer does not join.
_IRREGULAR = {"broken": "break", "thrown": "throw", "struck": "strike", "lost": "lose", "won": "win", "bought": "buy"}

# Words that players use for the same thing.
_SYNONYMS = """
    shoot fire shot; weapon gun; charge assault; melee combat; fight melee combat; die dice; roll throw;
    kill destroy casualty dead slain; end finish last; begin start; flee retreat fall; rally regroup;
    lose loss loser; win winner; buy purchase bid; cost price; tie draw; far distance range;
    vehicle tank; transport passenger; disembark leave exit; embark board; night dark; hit strike;
    leader commander officer; terrain ground; arrive come enter; remove take; first begin; test check;
    armour armor; colour color; centre center; organisation organization; defence defense; flyer flier aircraft;
    leadership ld; ballistic bs; psyker psychic; reroll again; speed fast; objective scoring; foc organisation;
    woods forest ruins rubble difficult; sergeant nco junior; rid remove take; combine add together;
    flamer template; invuln invul inv invulnerable; cc melee combat; ws skill; hp hull; av armour;
    character hero; monster monstrous; dreadnought walker; infantry foot; wall obstacle hedge fence; penalty modifier;
    explode blow; miss fail; advance move; minimum lowest least opening; maximum most limit; squad unit; cast manifest;
    stop deny cancel block; six 6; five 5; two double; overheat hot
"""
# Phrases that mean something other than their words do.
_PHRASES = {
    "re-roll": "reroll",
    "get out": "disembark",
    "get in": "embark",
    "get into": "embark",
    "run away": "flee",
    "how far": "",
}
_PHRASE = re.compile(rf"re-roll|\b(?:{'|'.join(_PHRASES)})\b")


def words(text: str) -> list[str]:
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    text = text.casefold().replace("'", "").replace("’", "")
    return _WORD.findall(_PHRASE.sub(lambda found: _PHRASES[found[0]], text))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return str(Stemmer("english").stemWord(_IRREGULAR.get(word, word)))


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=1024)
def synonyms(term: str) -> set[str]:
    return {other for group in map(terms, _SYNONYMS.split(";")) if term in group for other in group} - {term}
